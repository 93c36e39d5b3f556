#include <cairn/navigation/solve.hpp>

#include "planners/lacam.hpp"
#include "planners/lns.hpp"
#include "planners/traffic_flow.hpp"

#include <cairn/core/jobs.hpp>

#include <algorithm>
#include <mutex>
#include <numeric>

namespace cairn::nav {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::size_t max_field_bytes = 2UL << 30U;
constexpr std::size_t max_traffic_bytes = 128UL << 20U;

std::unexpected<Error> in_task(std::size_t index, std::unexpected<Error> failure) {
    failure.error().line = static_cast<int>(index) + 1;
    return failure;
}

std::string describe_cell(const Grid& grid, Cell cell) {
    return fmt("({}, {})", grid.x_of(cell), grid.y_of(cell));
}

Status check_endpoints(const Grid& grid, std::span<const Task> tasks, Cell Task::* end, std::string_view name) {
    std::vector<int> agent_at(grid.cell_count(), no_agent);
    for (std::size_t index = 0; index < tasks.size(); ++index) {
        const Cell cell = tasks[index].*end;
        if (grid.cost(cell) == 0) {
            return in_task(index, fail("the {} {} is blocked", name, describe_cell(grid, cell)));
        }
        if (const int other = std::exchange(agent_at[cell], static_cast<int>(index)); other != no_agent) {
            return in_task(
                index, fail("the {} {} is repeated: agent {} has it too", name, describe_cell(grid, cell), other + 1));
        }
    }
    return {};
}

/// Solves the instance again with traffic flow and windowed A*, with several settings, in at most half of the remaining
/// time. `best` receives any better result. In a dense crowd this finds improvements that LNS cannot.
void search_with_traffic(const Grid& grid, const FlowFields& fields, std::span<const Task> tasks,
                         const std::vector<int>& order, const SolveOptions& options, JobPool& jobs, Solution& best) {
    struct Settings {
        TrafficFlow::Weights weights;
        int passes;
        int lookahead;
    };
    constexpr std::array<Settings, 4> settings{
        {{{2, 15, 1}, 2, 8}, {{1, 5, 1}, 2, 12}, {{2, 15, 2}, 4, 0}, {{1, 8, 2}, 4, 16}}};
    const Clock::time_point began = Clock::now();
    const Clock::duration time = options.deadline - began;
    const auto should_stop = [&] { return Clock::now() > began + time / 2; };
    std::mutex mutex;
    jobs.for_each(settings.size(), [&](std::size_t index) {
        if (Clock::now() > began + time / 8) {
            return;
        }
        TrafficFlow traffic(grid, tasks, settings[index].weights);
        for (std::size_t turn = 0; turn < settings[index].passes * order.size(); ++turn) {
            if (should_stop()) {
                return;
            }
            traffic.reroute(order[turn % order.size()]);
        }
        Solution found = search_lacam(grid, fields, tasks, order,
                                      {options.seed + index, &traffic, settings[index].lookahead, should_stop});
        const std::scoped_lock lock(mutex);
        if (found.status == SolveStatus::solved && sum_of_costs(found.paths) < sum_of_costs(best.paths)) {
            best.paths = std::move(found.paths);
        }
    });
}

} // namespace

std::int64_t sum_of_costs(std::span<const Path> paths) {
    std::int64_t sum = 0;
    for (const Path& path : paths) {
        sum += std::ssize(path) - 1;
    }
    return sum;
}

Result<Solution> solve(const Grid& grid, std::span<const Task> tasks, const SolveOptions& options, JobPool& jobs) {
    CAIRN_TRY(check_endpoints(grid, tasks, &Task::start, "start"));
    CAIRN_TRY(check_endpoints(grid, tasks, &Task::goal, "goal"));
    if (const std::size_t max_agents = max_field_bytes / FlowFields::bytes_per_field(grid); tasks.size() > max_agents) {
        return fail("a map of this size takes at most {} agents, got {}", max_agents, tasks.size());
    }
    const FlowFields fields(grid, tasks, jobs);
    std::vector<int> order(tasks.size());
    std::iota(order.begin(), order.end(), 0);
    std::int64_t lower_bound = 0;
    for (const int agent : order) {
        if (fields.distance(agent) == FlowFields::unreachable) {
            return in_task(agent,
                           fail("the goal {} is unreachable from the start {}", describe_cell(grid, tasks[agent].goal),
                                describe_cell(grid, tasks[agent].start)));
        }
        lower_bound += fields.distance(agent);
    }
    std::ranges::stable_sort(order, std::greater(), [&](int agent) { return fields.distance(agent); });

    std::int64_t tries = 0;
    const auto should_stop = [&] { return ++tries > options.max_tries || Clock::now() > options.deadline; };
    Solution solution = search_lacam(grid, fields, tasks, order, {.seed = options.seed, .should_stop = should_stop});
    solution.tries = tries;
    solution.lower_bound = lower_bound;
    if (solution.status == SolveStatus::solved && !options.first && sum_of_costs(solution.paths) > lower_bound) {
        const bool is_dense = 2 * sum_of_costs(solution.paths) > 3 * lower_bound;
        if (is_dense && tasks.size() * grid.cell_count() <= max_traffic_bytes) {
            search_with_traffic(grid, fields, tasks, order, options, jobs, solution);
        }
        improve_with_lns(grid, fields, solution.paths, options, jobs);
    }
    return solution;
}

} // namespace cairn::nav
