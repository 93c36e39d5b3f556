#pragma once

#include "crowd/lookahead_planner.hpp"

namespace cairn::nav {

/// Turns the steps of a PIBT round into timed moves.
///
/// A move starts and ends no earlier than the move that frees its cell. Agents therefore need no common timestep, and
/// yet the centres of two agents of size 1 are never nearer than half a cell's diagonal.
class MoveScheduler {
public:
    MoveScheduler(const CrowdContext& context, AgentPool& agents, OccupancyMap& occupancy, Pibt& pibt,
                  LookaheadPlanner& lookahead);

    /// Appends a move for each agent that steps in PIBT's current round, and commits the round.
    void commit_round();
    /// Whether an agent is still moving out of the cell.
    bool is_being_vacated(Cell cell) const { return history_[cell].last_exit.end > context_.now; }

    void serialize(Archive& archive);

private:
    /// The last moves that used a cell.
    struct CellHistory {
        Move last_exit;
        /// When the last move ends on each diagonal of the 2 by 2 square whose lowest corner is this cell.
        std::array<Time, 2> diagonal_ends{};
    };

    Time& diagonal_end(Cell from, Direction step);
    /// Delays the agent's last move so that it stays behind `ahead`. Returns whether the move changed.
    bool delay_behind(int agent, const Move& ahead);
    void append_move(int agent, Direction step);
    void record_move(int agent);

    const CrowdContext& context_;
    AgentPool& agents_;
    OccupancyMap& occupancy_;
    Pibt& pibt_;
    LookaheadPlanner& lookahead_;
    /// Indexed by cell.
    std::vector<CellHistory> history_;
    // Scratch buffers: the agents that move in this round, and each follower with the agent whose cell it enters.
    std::vector<int> movers_;
    std::vector<std::pair<int, int>> followers_;
};

} // namespace cairn::nav
