#include "crowd/crowd_policy.hpp"

#include "crowd/move_scheduler.hpp"

namespace cairn::nav {

Detours CrowdPolicy::way_out_detours(int agent, Cell cell) const {
    const FloorGrid& grid = context_.grid;
    const CrowdAgent& state = agents_[agent];
    Detours detours;
    detours.fill(impassable);
    detours[stay] = straight_length;
    for (Direction step = 0; step < 4; ++step) {
        const Cell next = grid.neighbour(cell, step);
        const bool is_way_out = step == state.way_out.back() && grid.has_ground(next, state.type.size);
        const bool is_open = (grid.exits(cell, state.type) >> step & 1U) != 0 && !occupancy_.is_barrier(agent, next);
        if ((is_way_out || is_open) && !occupancy_.is_agent_barrier(agent, next)) {
            detours[step] = is_way_out ? 0 : occupancy_.is_held(next, state.type.size) ? 2 * straight_length : 1;
        }
    }
    return detours;
}

Detours CrowdPolicy::detours(int agent, Cell cell) const {
    const FloorGrid& grid = context_.grid;
    const CrowdAgent& state = agents_[agent];
    if (!state.way_out.empty() && cell == state.way_out_from) {
        return way_out_detours(agent, cell);
    }
    Detours detours = guide_.detours_ignoring_barriers(agent, cell);
    // With no way through, it stands and does not pace up and down.
    if (state.is_cut_off && (state.is_blocked || state.stalled_turns > stalls_to_leave_line)) {
        detours[stay] = std::min<std::uint16_t>(detours[stay], 1);
    }
    const Occupancy team = state.team_occupancy();
    const auto is_no_bar = [&](Cell other) {
        const Occupancy there = occupancy_.cells()[other];
        return there == vacant || there == team || there == waiting;
    };
    if (state.type.size > 1 ? occupancy_.has_barriers(team) || occupancy_.has_holds()
                            : !std::ranges::all_of(grid.neighbours(cell), is_no_bar)) {
        for_each_direction(grid.exits(cell, state.type), [&](Direction step) {
            if (occupancy_.meets_barrier(agent, cell, step) || occupancy_.meets_hold(agent, cell, step)) {
                detours[step] = impassable;
            }
        });
    }
    return detours;
}

bool CrowdPolicy::has_right_of_way(int agent) const {
    const FloorGrid& grid = context_.grid;
    const CrowdAgent& state = agents_[agent];
    const Cell cell = agents_.cell_of(agent);
    const Direction way = way_of(agent);
    const auto is_narrow = [&](Cell at) { return std::popcount(grid.exits(at, state.type)) <= 2; };
    if (is_narrow(cell)) {
        return true;
    }
    // A narrow place is entered and left by straight steps.
    if (way == stay || is_diagonal(way)) {
        return false;
    }
    const auto has_leader = [&](Cell at) {
        const int other = agents_.occupant(at);
        return other != no_agent && other != agent && way_of(other) != stay && !opposed(way_of(other), way);
    };
    const auto is_narrow_exit = [&](Direction step) {
        return (grid.exits(cell, state.type) >> step & 1U) != 0 && is_narrow(grid.neighbour(cell, step));
    };
    const Cell next = grid.neighbour(cell, way);
    return is_narrow_exit(opposite(way)) ||
           (is_narrow_exit(way) && (has_leader(next) || has_leader(grid.neighbour(next, way))));
}

CrowdPolicy::Rank CrowdPolicy::rank_of(int agent) const {
    const CrowdAgent& state = agents_[agent];
    const bool is_hopeless = state.is_cut_off || !state.has_way() || state.defers_until > context_.now;
    // One whose way is shut stands aside even for an idle teammate that is going home.
    const int urgency = is_getting_out(agent) ? 3 : is_hopeless ? 0 : state.has_order ? 2 : 1;
    // Each change of direction in a door costs several steps, so a file that has the door counts as older. One that
    // never ends still lets others through, once its members are that much younger.
    constexpr Time right_of_way_age = 600 * one_tick;
    const Time age = (state.has_order && has_right_of_way(agent) ? right_of_way_age : 0) - state.last_rest;
    return {urgency, state.has_order ? state.traits.priority : 0, age, agent};
}

bool CrowdPolicy::makes_way(int agent, int other) const {
    const CrowdAgent& state = agents_[agent];
    if (!context_.settings.cooperative || agents_.is_holding_ground(agent)) {
        return false;
    }
    const bool is_teammate = state.traits.team == agents_[other].traits.team;
    if (agents_.is_at_goal(agent)) {
        return !state.has_order && (is_teammate || is_getting_out(other));
    }
    return (is_teammate || state.has_order) && rank_of(agent) < rank_of(other);
}

bool CrowdPolicy::is_queued_ahead(int agent, int other) const {
    const CrowdAgent& state = agents_[agent];
    const CrowdAgent& behind = agents_[other];
    if (!state.has_order || !behind.has_order || state.is_blocked || state.is_cut_off || agents_.is_at_goal(agent) ||
        behind.traits.priority > state.traits.priority) {
        return false;
    }
    const auto middle_of = [&](int index) {
        return context_.grid.centre_of(agents_.cell_of(index)) + agents_.size_of(index) / 2.0;
    };
    const Vec2 way(step_of(way_of(other)));
    return glm::dot(Vec2(step_of(way_of(agent))), way) > 0 && glm::dot(middle_of(agent) - middle_of(other), way) >= 0;
}

Yield CrowdPolicy::yields(int agent, int pusher, int root) const {
    const CrowdAgent& state = agents_[agent];
    // If moves could be queued far ahead, each wait would add to the last and a dense crowd would freeze. A large agent
    // needs several cells at once, so it must look farther.
    const Time horizon = state.traits.step_time() * (agents_.size_of(root) > 1 ? 3 : 1);
    if (state.moves_end > context_.now + one_tick + horizon || agents_.is_holding_ground(agent)) {
        return Yield::never;
    }
    const bool is_enemy_line =
        !state.has_order && state.traits.team != agents_[pusher].traits.team && !is_getting_out(root);
    if (is_queued_ahead(agent, root)) {
        return Yield::onward;
    }
    // One push does not move a large agent out of the way, so one that rests is left to the `DeadlockResolver`.
    if ((state.type.size == 1 || !agents_.is_at_goal(agent)) && !is_enemy_line && makes_way(agent, root)) {
        return Yield::anywhere;
    }
    return !agents_.is_at_goal(agent) && (!state.moves.empty() || state.type.size > 1) ? Yield::onward : Yield::never;
}

bool CrowdPolicy::is_available(int agent, Cell cell) const {
    return scheduler_.vacated_at(cell) <= context_.now + 3 * agents_[agent].traits.step_time();
}

} // namespace cairn::nav
