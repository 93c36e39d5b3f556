#include "crowd/goal_assigner.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace cairn::nav {

GoalAssigner::GoalAssigner(CrowdContext& context, AgentPool& agents, const OccupancyMap& occupancy,
                           FieldPlanner& fields, LookaheadPlanner& lookahead)
    : context_(context), agents_(agents), occupancy_(occupancy), fields_(fields), lookahead_(lookahead),
      claims_(context.grid.cell_count(), no_agent), is_visited_(context.grid.cell_count()) {}

void GoalAssigner::mark_goal(int agent, int claimant) {
    context_.grid.for_each_covered(agents_[agent].goal, agents_.size_of(agent),
                                   [&](Cell cell) { claims_[cell] = claimant; });
}

void GoalAssigner::set_goal(int agent, Cell goal) {
    CrowdAgent& state = agents_[agent];
    if (std::exchange(state.has_claim, false)) {
        mark_goal(agent, no_agent);
    }
    if (goal != state.goal) {
        fields_.set_goal(agent, goal);
        lookahead_.drop_plan(agent);
    }
}

void GoalAssigner::claim_near(int agent, Cell cell) {
    const int size = agents_.size_of(agent);
    const auto is_claimed = [&](Cell covered) { return claims_[covered] != no_agent && claims_[covered] != agent; };
    const auto is_free = [&](Cell candidate) {
        return !context_.grid.any_covered(candidate, size, is_claimed) &&
               (candidate == agents_.cell_of(agent) || !occupancy_.is_barrier(agent, candidate));
    };
    const Cell goal = find_nearest(cell, size, std::cref(is_free));
    set_goal(agent, goal == no_cell ? agents_.cell_of(agent) : goal);
    if (goal != no_cell) {
        agents_[agent].has_claim = true;
        mark_goal(agent, agent);
    }
}

void GoalAssigner::claim_current_cell(int agent) {
    std::vector<int> reassigned{agent};
    context_.grid.for_each_covered(agents_.cell_of(agent), agents_.size_of(agent), [&](Cell cell) {
        if (const int owner = claims_[cell]; owner != no_agent && owner != agent && !agents_[owner].has_order) {
            set_goal(owner, agents_.cell_of(owner));
            reassigned.push_back(owner);
        }
    });
    for (const int each : reassigned) {
        claim_near(each, agents_.cell_of(each));
    }
}

Cell GoalAssigner::find_nearest(Cell from, int size, const std::function<bool(Cell)>& accepts) {
    const Grid& grid = context_.grid;
    open_.clear();
    visited_.clear();
    const auto visit = [&](Cell cell) {
        if (!is_visited_[cell]) {
            is_visited_[cell] = true;
            visited_.push_back(cell);
            const int dx = grid.x_of(cell) - grid.x_of(from);
            const int dy = grid.y_of(cell) - grid.y_of(from);
            open_.emplace_back(dx * dx + dy * dy, cell);
            std::ranges::push_heap(open_, std::greater());
        }
    };
    Cell found = no_cell;
    for (visit(from); found == no_cell && !open_.empty();) {
        std::ranges::pop_heap(open_, std::greater());
        const Cell cell = open_.back().second;
        open_.pop_back();
        found = grid.fits(cell, size) && accepts(cell) ? cell : no_cell;
        for (unsigned exits = found == no_cell ? grid.exits(cell, size) & 15U : 0; exits != 0; exits &= exits - 1) {
            visit(grid.neighbour(cell, std::countr_zero(exits)));
        }
    }
    context_.work_left -= 3 * std::ssize(visited_);
    for (const Cell cell : visited_) {
        is_visited_[cell] = false;
    }
    return found;
}

void GoalAssigner::rewind(std::span<const AgentPool::Change> changes) {
    const auto mark = [&](const AgentPool::Saved& saved, int claimant) {
        if (saved.state.has_claim) {
            context_.grid.for_each_covered(saved.state.goal, saved.placed.size,
                                           [&](Cell cell) { claims_[cell] = claimant; });
        }
    };
    for (const AgentPool::Change& change : changes) {
        mark(*change.from, no_agent);
    }
    for (const AgentPool::Change& change : changes) {
        mark(*change.to, change.agent);
    }
}

} // namespace cairn::nav
