#include <cairn/navigation/solve.hpp>

#include "joint_search.hpp"
#include "refine.hpp"
#include "traffic.hpp"

#include <cairn/core/jobs.hpp>

#include <algorithm>
#include <mutex>
#include <numeric>

namespace cairn::nav {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::size_t most_field_bytes = 2UL << 30U;
constexpr std::size_t most_traffic_bytes = 128UL << 20U;

std::unexpected<Error> in_journey(std::size_t index, std::unexpected<Error> failure) {
    failure.error().line = static_cast<int>(index) + 1;
    return failure;
}

std::string place_of(const Grid& grid, Cell cell) {
    return fmt("({}, {})", grid.x_of(cell), grid.y_of(cell));
}

Status check_ends(const Grid& grid, std::span<const Journey> journeys, Cell Journey::* end, std::string_view name) {
    std::vector<int> user(grid.cell_count(), nobody);
    for (std::size_t index = 0; index < journeys.size(); ++index) {
        const Cell cell = journeys[index].*end;
        if (grid.cost(cell) == 0) {
            return in_journey(index, fail("the {} {} is blocked", name, place_of(grid, cell)));
        }
        if (const int other = std::exchange(user[cell], static_cast<int>(index)); other != nobody) {
            return in_journey(
                index, fail("the {} {} is repeated: agent {} has it too", name, place_of(grid, cell), other + 1));
        }
    }
    return {};
}

/// Solves again with lanes and looking ahead, a few times in up to half of the time that is left, and keeps the best.
/// In a dense crowd that finds what no change to a few paths can.
void search_with_advice(const Grid& grid, const GoalFields& fields, std::span<const Journey> journeys,
                        const std::vector<int>& order, const SolveOptions& options, JobPool& jobs, Solution& best) {
    struct Recipe {
        Traffic::Weights weights;
        int passes;
        int lookahead;
    };
    constexpr std::array<Recipe, 4> recipes{
        {{{2, 15, 1}, 2, 8}, {{1, 5, 1}, 2, 12}, {{2, 15, 2}, 4, 0}, {{1, 8, 2}, 4, 16}}};
    const Clock::time_point began = Clock::now();
    const Clock::duration time = options.deadline - began;
    const auto gives_up = [&] { return Clock::now() > began + time / 2; };
    std::mutex mutex;
    jobs.for_each(recipes.size(), [&](std::size_t index) {
        if (Clock::now() > began + time / 8) {
            return;
        }
        Traffic traffic(grid, journeys, recipes[index].weights);
        for (std::size_t turn = 0; turn < recipes[index].passes * order.size(); ++turn) {
            if (gives_up()) {
                return;
            }
            traffic.reroute(order[turn % order.size()]);
        }
        Solution found = search_jointly(grid, fields, journeys, order,
                                        {options.seed + index, &traffic, recipes[index].lookahead, gives_up});
        const std::scoped_lock lock(mutex);
        if (found.verdict == Verdict::solved && sum_of_costs(found.paths) < sum_of_costs(best.paths)) {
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

Result<Solution> solve(const Grid& grid, std::span<const Journey> journeys, const SolveOptions& options,
                       JobPool& jobs) {
    CAIRN_TRY(check_ends(grid, journeys, &Journey::start, "start"));
    CAIRN_TRY(check_ends(grid, journeys, &Journey::goal, "goal"));
    if (const std::size_t most = most_field_bytes / GoalFields::bytes_for_each(grid); journeys.size() > most) {
        return fail("a map of this size takes at most {} agents, got {}", most, journeys.size());
    }
    const GoalFields fields(grid, journeys, jobs);
    std::vector<int> order(journeys.size());
    std::iota(order.begin(), order.end(), 0);
    std::int64_t lower_bound = 0;
    for (const int walker : order) {
        if (fields.distance(walker) == GoalFields::cut_off) {
            return in_journey(walker,
                              fail("the goal {} is unreachable from the start {}",
                                   place_of(grid, journeys[walker].goal), place_of(grid, journeys[walker].start)));
        }
        lower_bound += fields.distance(walker);
    }
    std::ranges::stable_sort(order, std::greater(), [&](int walker) { return fields.distance(walker); });

    std::int64_t tries = 0;
    const auto gives_up = [&] { return ++tries > options.most_tries || Clock::now() > options.deadline; };
    Solution solution = search_jointly(grid, fields, journeys, order, {.seed = options.seed, .gives_up = gives_up});
    solution.tries = tries;
    solution.lower_bound = lower_bound;
    if (solution.verdict == Verdict::solved && !options.first && sum_of_costs(solution.paths) > lower_bound) {
        const bool is_dense = 2 * sum_of_costs(solution.paths) > 3 * lower_bound;
        if (is_dense && journeys.size() * grid.cell_count() <= most_traffic_bytes) {
            search_with_advice(grid, fields, journeys, order, options, jobs, solution);
        }
        refine(grid, fields, solution.paths, options, jobs);
    }
    return solution;
}

} // namespace cairn::nav
