#include "crowd/crowd_agent.hpp"

#include <cairn/schema/archive.hpp>

#include <algorithm>
#include <ranges>
#include <utility>

namespace cairn::nav {
namespace {

/// Whether an agent that takes these steps is entirely on the grid before and after each of them.
bool stays_on_grid(const Grid& grid, Cell start, int size, const auto& steps) {
    int x = grid.x_of(start);
    int y = grid.y_of(start);
    const auto is_inside = [&] { return grid.contains(x, y) && grid.contains(x + size - 1, y + size - 1); };
    return is_inside() && std::ranges::all_of(steps, [&](Direction step) {
               x += step_x[std::min(step, stay)];
               y += step_y[std::min(step, stay)];
               return step <= stay && is_inside();
           });
}

} // namespace

bool Move::is_valid() const {
    return step <= stay && is_valid_time(start) && is_valid_time(end) && start <= end;
}

void Move::serialize(Archive& archive) {
    archive(from, step, start, end);
}

bool CrowdAgent::is_valid(const Grid& grid, Cell cell, int size) const {
    const auto is_on_grid = [&](Cell at) { return stays_on_grid(grid, at, size, std::array{stay}); };
    if (size < 1 || size > Grid::max_agent_size || !is_on_grid(cell)) {
        return false;
    }
    const auto is_valid_move = [&](const Move& move) {
        return move.is_valid() && move.step < stay && move.start < move.end &&
               stays_on_grid(grid, move.from, size, std::array{move.step});
    };
    const bool has_valid_plan =
        plan.length == 0 || (plan.length <= WindowedPlan::max_steps && plan.size == size &&
                             stays_on_grid(grid, plan.start, size, std::span(plan.steps).first(plan.length)));
    const bool has_valid_traits = traits.step_time >= one_tick && traits.step_time < Time{1} << 50U &&
                                  traits.team >= 0 && traits.team <= max_team;
    const bool has_valid_goal = (destination == no_cell || is_on_grid(destination)) &&
                                (goal == no_cell ? !has_claim && !needs_field && !field : is_on_grid(goal));
    const bool has_valid_path =
        traffic_path.steps.empty() ||
        stays_on_grid(grid, traffic_path.start, 1,
                      traffic_path.steps | std::views::transform(&TrafficPath::Step::direction));
    return has_valid_plan && has_valid_traits && has_valid_goal && has_valid_path &&
           std::ranges::all_of(moves, is_valid_move) &&
           std::ranges::all_of(std::array{next_turn, moves_end, last_rest}, is_valid_time) &&
           std::cmp_less_equal(static_cast<unsigned>(plan_progress), WindowedPlan::max_steps) && stalled_turns >= 0 &&
           stalled_turns < std::numeric_limits<int>::max() / 2;
}

void CrowdAgent::serialize(Archive& archive) {
    archive(exists, is_active);
    if (!exists) {
        return;
    }
    archive(moves, next_turn, moves_end, has_order, has_claim, is_standing, is_blocked, needs_field);
    archive(traits.step_time, traits.priority, traits.team, traits.holds_ground);
    archive(destination, goal, last_rest, traffic_path.start, traffic_path.steps);
    archive(best_distance, best_cell, stalled_turns, plan_progress);
    archive(plan.start, plan.start_time, plan.step_time, plan.size, plan.heading, plan.length, plan.steps);
}

} // namespace cairn::nav
