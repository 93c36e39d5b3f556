#include "crowd/deadlock_resolver.hpp"

#include <cairn/core/jobs.hpp>

#include <algorithm>
#include <bit>
#include <ranges>

namespace cairn::nav {
namespace {

/// A stalled agent is tried at each multiple of this many turns, from the second multiple on.
constexpr int stalls_between_tries = 10;
/// From this many stalled turns on, an agent may push through even if all the agents on its path have size 1.
constexpr int stalls_to_push_through = 100;
/// In cells.
constexpr std::size_t max_extra_push_length = 25;
/// A longer LaCAM solution is discarded.
constexpr std::size_t max_solution_steps = 160;
/// The work of one PIBT step in LaCAM, for each agent.
constexpr int try_work = 8;
constexpr std::int64_t max_resolver_work = 60'000;

} // namespace

bool DeadlockResolver::try_resolve(int agent) {
    const int stalled_turns = agents_[agent].stalled_turns;
    if (stalled_turns < 2 * stalls_between_tries || stalled_turns % stalls_between_tries != 0 ||
        context_.work_left <= 0) {
        return false;
    }
    return push_through(agent) || (agents_.size_of(agent) == 1 && rearrange(agent));
}

bool DeadlockResolver::can_be_moved(int other, int agent) const {
    const CrowdAgent& state = agents_[other];
    return state.traits.team == agents_[agent].traits.team && !agents_.is_holding_ground(other) &&
           state.moves.size() <= 3;
}

// Moves one agent some distance along its path, however far that displaces its teammates.
bool DeadlockResolver::push_through(int agent) {
    const int size = agents_.size_of(agent);
    PushProblem problem{.pieces = {{agents_.cell_of(agent), size}}, .goal = agents_.cell_of(agent)};
    int largest_size = size;
    std::vector<Cell> path{problem.goal};
    const std::size_t length = 6 + pibt_.random.next_bits() % max_extra_push_length;
    while (agents_[agent].has_order && path.size() < length && policy_.best_step(agent, problem.goal) != stay) {
        path.push_back(problem.goal = grid_.neighbour(problem.goal, policy_.best_step(agent, problem.goal)));
        grid_.for_each_covered(problem.goal, size, [&](Cell cell) {
            largest_size =
                std::max(largest_size, pibt_.occupant(cell) == no_agent ? 1 : agents_.size_of(pibt_.occupant(cell)));
        });
    }
    context_.work_left -= std::ssize(path) * size;
    // Among agents of size 1, `rearrange` is fairer, so it has the first tries.
    if (path.size() == 1 ||
        (largest_size == 1 && (agents_[agent].stalled_turns < stalls_to_push_through || length % 2 == 0))) {
        return false;
    }

    const int margin = largest_size + 2 + static_cast<int>(pibt_.random.next_bits() % (4UL * largest_size));
    const auto [left, right] = std::ranges::minmax(path, {}, [&](Cell cell) { return grid_.x_of(cell); });
    const auto [top, bottom] = std::ranges::minmax(path);
    problem.first = grid_.cell(std::max(grid_.x_of(left) - margin, 0), std::max(grid_.y_of(top) - margin, 0));
    problem.last = grid_.cell(std::min(grid_.x_of(right) + size + margin, grid_.width()) - 1,
                              std::min(grid_.y_of(bottom) + size + margin, grid_.height()) - 1);
    add_large_pieces(agent, problem);
    problem.content_of = [&](Cell cell) {
        using enum PushProblem::Content;
        const int other = pibt_.occupant(cell);
        const bool is_pebble = other != no_agent && agents_.size_of(other) == 1 && can_be_moved(other, agent);
        return occupancy_.has_obstacle(cell) ? fixed : other == no_agent ? free : is_pebble ? pebble : fixed;
    };

    std::int64_t work = std::min(context_.work_left, max_resolver_work);
    context_.work_left -= work;
    for (const auto [from, step] : find_push_moves(grid_, problem, work)) {
        pibt_.force(pibt_.occupant(from), step);
        scheduler_.commit_round();
        work -= 10;
    }
    context_.work_left += work;
    return true;
}

// Adds a random number of the large teammates in the problem's region, nearest first.
void DeadlockResolver::add_large_pieces(int agent, PushProblem& problem) {
    std::vector<int> large_agents;
    for (int y = grid_.y_of(problem.first); y <= grid_.y_of(problem.last); ++y) {
        for (int x = grid_.x_of(problem.first); x <= grid_.x_of(problem.last); ++x) {
            const int other = pibt_.occupant(grid_.cell(x, y));
            if (other != no_agent && other != agent && agents_.size_of(other) > 1 &&
                agents_.cell_of(other) == grid_.cell(x, y) &&
                x + agents_.size_of(other) - 1 <= grid_.x_of(problem.last) &&
                y + agents_.size_of(other) - 1 <= grid_.y_of(problem.last) && can_be_moved(other, agent)) {
                large_agents.push_back(other);
            }
        }
    }
    std::ranges::stable_sort(large_agents, {},
                             [&](int other) { return grid_.estimate(agents_.cell_of(other), agents_.cell_of(agent)); });
    for (const int other :
         large_agents | std::views::take(1 + pibt_.random.next_bits() % (PushProblem::max_pieces - 1))) {
        problem.pieces.emplace_back(agents_.cell_of(other), agents_.size_of(other));
    }
}

// Uses LaCAM to move all the nearby agents of size 1 as near to their goals as the region allows.
bool DeadlockResolver::rearrange(int agent) {
    Region region = grow_region(agent);
    std::vector<Cell>& cells = region.cells;
    std::vector<int>& group = region.agents;
    context_.work_left -= 20 * std::ssize(cells);
    // In open space, or in a queue, there is no deadlock to resolve.
    const auto is_corridor = [&](Cell cell) { return grid_.is_corridor(cell); };
    if (group.size() < 2 ||
        std::ranges::none_of(group, is_corridor, [&](int member) { return agents_.cell_of(member); })) {
        return false;
    }

    const auto [left, right] = std::ranges::minmax(cells, {}, [&](Cell cell) { return grid_.x_of(cell); });
    const auto [top, bottom] = std::ranges::minmax(cells);
    const int x = grid_.x_of(left);
    const int y = grid_.y_of(top);
    const int width = grid_.x_of(right) - x + 1;
    const int height = grid_.y_of(bottom) - y + 1;
    std::vector<std::uint8_t> walkable(width * height);
    for (const Cell cell : cells) {
        walkable[(grid_.y_of(cell) - y) * width + grid_.x_of(cell) - x] = 1;
    }
    const Grid local_grid(width, height, walkable, false);
    const auto to_local = [&](Cell cell) { return local_grid.cell(grid_.x_of(cell) - x, grid_.y_of(cell) - y); };

    // Each agent takes, of the cells that are still unassigned, the one that is nearest to its goal.
    std::ranges::stable_partition(group,
                                  [&](int member) { return std::ranges::contains(cells, agents_[member].goal); });
    std::vector<Task> tasks;
    for (const int member : group) {
        const CrowdAgent& state = agents_[member];
        const auto goal = std::ranges::min_element(cells, {}, [&](Cell cell) {
            const int distance = state.field ? state.field->at(grid_, cell) : 0;
            return std::pair(distance,
                             grid_.estimate(cell, state.goal == no_cell ? agents_.cell_of(member) : state.goal));
        });
        tasks.push_back({to_local(agents_.cell_of(member)), to_local(*goal)});
        cells.erase(goal);
    }
    JobPool single_thread(1);
    const std::int64_t work_per_try = try_work * std::ssize(group);
    const Result<Solution> solution =
        solve(local_grid, tasks,
              {.first = true,
               .seed = pibt_.random.next_bits(),
               .max_tries = std::min(context_.work_left, max_resolver_work) / work_per_try},
              single_thread);
    context_.work_left -= solution ? solution->tries * work_per_try : 0;
    if (!solution || solution->status != SolveStatus::solved) {
        return true;
    }
    schedule_paths(local_grid, group, solution->paths);
    return true;
}

DeadlockResolver::Region DeadlockResolver::grow_region(int agent) {
    // A small region may lack room and a large one may be too hard, so each try uses a random size.
    const std::size_t max_cells = 8 + pibt_.random.next_bits() % 56;
    const std::size_t max_agents = 3 + pibt_.random.next_bits() % 10;
    std::vector<Cell> cells{agents_.cell_of(agent)};
    std::vector<int> group{agent};
    const auto is_in_region = [&](Cell cell) { return std::ranges::contains(cells, cell); };
    const auto can_add = [&](Cell cell) {
        for (Direction step = 0; step < 4; ++step) {
            // The region's grid cannot represent ledges.
            if (is_in_region(grid_.neighbour(cell, step)) && (grid_.exits(cell) >> step & 1U) == 0) {
                return false;
            }
        }
        const int other = pibt_.occupant(cell);
        return !is_in_region(cell) && !occupancy_.is_barrier(agent, cell) &&
               (other == no_agent ||
                (agents_.size_of(other) == 1 && can_be_moved(other, agent) && group.size() < max_agents));
    };
    for (std::size_t next = 0; next < cells.size() && cells.size() < max_cells; ++next) {
        for (unsigned exits = grid_.exits(cells[next]) & 15U; exits != 0; exits &= exits - 1) {
            if (const Cell cell = grid_.neighbour(cells[next], std::countr_zero(exits)); can_add(cell)) {
                cells.push_back(cell);
                if (pibt_.occupant(cell) != no_agent) {
                    group.push_back(pibt_.occupant(cell));
                }
            }
        }
    }
    return {std::move(cells), std::move(group)};
}

// Schedules one PIBT round of forced steps for each timestep of the paths, which are on `local_grid`.
void DeadlockResolver::schedule_paths(const Grid& local_grid, std::span<const int> agents,
                                      std::span<const Path> paths) {
    const std::size_t length = std::ranges::max(paths, {}, &Path::size).size();
    for (std::size_t time = 1; time < length && length <= max_solution_steps; ++time) {
        for (std::size_t index = 0; index < agents.size(); ++index) {
            const Path& path = paths[index];
            for (Direction step = 0; step < 4 && time < path.size(); ++step) {
                if (local_grid.neighbour(path[time - 1], step) == path[time]) {
                    pibt_.force(agents[index], step);
                }
            }
        }
        scheduler_.commit_round();
    }
}

} // namespace cairn::nav
