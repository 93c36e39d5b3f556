#pragma once

#include "crowd/field_planner.hpp"
#include "crowd/lookahead_planner.hpp"

#include <functional>

namespace cairn::nav {

/// Assigns the agents' goals. An agent claims the cells where it will come to rest, so agents that are sent to the same
/// destination gather round it.
class GoalAssigner {
public:
    GoalAssigner(CrowdContext& context, AgentPool& agents, const OccupancyMap& occupancy, FieldPlanner& fields,
                 LookaheadPlanner& lookahead);

    /// The agent that has claimed the cell, or `no_agent`.
    int claimant(Cell cell) const { return claims_[cell]; }

    /// Releases the agent's claim, and sets a goal without claiming it. A new goal drops the agent's field and plan.
    void set_goal(int agent, Cell goal);
    /// Claims the free cell that is nearest to `cell`, as the agent's goal. If there is none, its own cell is its goal.
    void claim_near(int agent, Cell cell);
    /// Claims the agent's current cell. Idle agents that had claimed it claim cells near their own instead.
    void claim_current_cell(int agent);

    /// Searches outwards from `from` over walkable cells, always taking next the one that is nearest to `from` in a
    /// straight line. Returns the first where an agent of this size fits and that `accepts` accepts, or `no_cell`.
    Cell find_nearest(Cell from, int size, const std::function<bool(Cell)>& accepts);

    void rewind(std::span<const AgentPool::Change> changes);

private:
    void mark_goal(int agent, int claimant);

    CrowdContext& context_;
    AgentPool& agents_;
    const OccupancyMap& occupancy_;
    FieldPlanner& fields_;
    LookaheadPlanner& lookahead_;
    /// Indexed by cell.
    std::vector<int> claims_;
    // Scratch buffers for `find_nearest`.
    std::vector<bool> is_visited_;
    std::vector<Cell> visited_;
    std::vector<std::pair<int, Cell>> open_;
};

} // namespace cairn::nav
