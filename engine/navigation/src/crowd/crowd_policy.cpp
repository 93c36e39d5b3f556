#include "crowd/crowd_policy.hpp"

#include <algorithm>
#include <bit>
#include <tuple>

namespace cairn::nav {
namespace {

/// A step down a distance field. Its slope is `drop` over `cost`.
struct Descent {
    Direction step = stay;
    int drop = 0;
    int cost = 1;
};

Descent steepest_descent(const Grid& grid, Cell cell, unsigned exits, const std::array<std::uint16_t, 9>& distances) {
    Descent best;
    for (; exits != 0; exits &= exits - 1) {
        const Direction step = std::countr_zero(exits);
        const Descent next{step, distances[stay] - distances[step], grid.step_cost(cell, step)};
        best = next.drop * best.cost > best.drop * next.cost ? next : best;
    }
    return best;
}

} // namespace

Direction CrowdPolicy::best_step(int agent, Cell cell) const {
    const Grid& grid = context_.grid;
    if (const DistanceField* field = agents_[agent].field.get()) {
        const unsigned exits = grid.exits(cell, agents_.size_of(agent));
        return steepest_descent(grid, cell, exits, field->around(grid.x_of(cell), grid.y_of(cell))).step;
    }
    const Detours detours = detours_ignoring_barriers(agent, cell);
    return std::min<std::ptrdiff_t>(std::ranges::find(detours, 0) - detours.begin(), stay);
}

Detours CrowdPolicy::detours_ignoring_barriers(int agent, Cell cell) const {
    const Grid& grid = context_.grid;
    const CrowdAgent& state = agents_[agent];
    const unsigned exits = grid.exits(cell, agents_.size_of(agent));
    const bool is_at_goal = cell == state.goal || state.goal == no_cell;
    Detours detours;
    detours.fill(impassable);
    // Two waits cost just less than a step back and a step forward. Otherwise a waiting agent would oscillate.
    detours[stay] = is_at_goal ? 0 : straight_length * std::max(grid.cost(cell), 1) - 1;

    // Traffic makes a field steeper than the cells' costs alone, so slopes are measured against the steepest one here.
    std::array<std::uint16_t, 9> distances{};
    Descent best;
    if (state.field && !is_at_goal) {
        distances = state.field->around(grid.x_of(cell), grid.y_of(cell));
        best = steepest_descent(grid, cell, exits, distances);
    }
    for (unsigned left = exits; left != 0; left &= left - 1) {
        const Direction step = std::countr_zero(left);
        if (best.drop > 0 && distances[step] != DistanceField::unknown &&
            (distances[step] <= distances[stay] || !opposed(step, best.step))) {
            const int cost = grid.step_cost(cell, step);
            const int drop = distances[stay] - distances[step];
            detours[step] = std::clamp(cost - drop * best.cost / best.drop, 0, 2 * cost);
        } else if (state.field || is_at_goal) {
            detours[step] = 2 * grid.step_cost(cell, step);
        } else {
            // Until it has a field, the agent heads straight for its goal.
            detours[step] = grid.step_cost(cell, step) - grid.estimate(cell, state.goal) +
                            grid.estimate(grid.neighbour(cell, step), state.goal) +
                            (grid.cost(cell) == 0 ? length_of(step) : 0);
        }
    }
    return detours;
}

Detours CrowdPolicy::detours(int agent, Cell cell) const {
    const Grid& grid = context_.grid;
    Detours detours = detours_ignoring_barriers(agent, cell);
    const int size = agents_.size_of(agent);
    const unsigned exits = grid.exits(cell, size);
    const Occupancy team = agents_[agent].team_occupancy();
    bool is_clear = size == 1;
    for (unsigned left = exits; left != 0; left &= left - 1) {
        const Occupancy there = occupancy_.cells()[grid.neighbour(cell, std::countr_zero(left))];
        is_clear &= there == vacant || there == team;
    }
    for (unsigned left = is_clear ? 0 : exits; left != 0; left &= left - 1) {
        const Direction step = std::countr_zero(left);
        if (occupancy_.is_step_blocked(agent, cell, step)) {
            detours[step] = impassable;
        }
    }
    return detours;
}

bool CrowdPolicy::outranks(int agent, int other) const {
    const auto rank = [&](int index) {
        const CrowdAgent& state = agents_[index];
        return std::tuple(state.has_order, state.has_order ? state.traits.priority : 0, -state.last_rest, index);
    };
    return rank(agent) > rank(other);
}

Yield CrowdPolicy::yields(int agent, int to) const {
    const CrowdAgent& state = agents_[agent];
    // If moves could be queued far ahead, each wait would add to the last and a dense crowd would freeze.
    if (state.moves_end > context_.now + one_tick + state.traits.step_time / 2 || agents_.is_holding_ground(agent)) {
        return Yield::never;
    }
    if (context_.settings.cooperative && state.traits.team == agents_[to].traits.team &&
        (agents_.is_at_goal(agent) ? !state.has_order : state.is_blocked || !outranks(agent, to))) {
        return Yield::anywhere;
    }
    return state.moves.size() == 1 ? Yield::onward : Yield::never;
}

std::vector<Cell> CrowdPolicy::expected_path(int agent, std::size_t max_cells) const {
    const CrowdAgent& state = agents_[agent];
    std::vector<Cell> cells;
    Cell cell = agents_.cell_of(agent);
    Direction heading = stay;
    for (int index = state.plan_progress; cells.size() < max_cells; ++index) {
        if (index < state.plan.length) {
            heading = state.plan.steps[index];
        } else {
            heading = detours_ignoring_barriers(agent, cell)[heading] == 0 ? heading : best_step(agent, cell);
            if (heading == stay || state.field == nullptr) {
                break;
            }
        }
        if (heading != stay) {
            cells.push_back(cell = context_.grid.neighbour(cell, heading));
        }
    }
    return cells;
}

} // namespace cairn::nav
