#pragma once

#include "crowd/lookahead_planner.hpp"

namespace cairn::nav {

/// Turns the steps of a PIBT round into timed moves.
///
/// A move starts and ends no earlier than the move that frees its cell. Agents therefore need no common timestep, and
/// yet the centres of two agents of size 1 are never nearer than half a cell's diagonal.
class MoveScheduler {
public:
    /// The last moves that used a cell.
    struct CellHistory {
        Move last_exit;
        /// When the last move ends on each diagonal of the 2 by 2 square whose lowest corner is this cell.
        std::array<Time, 2> diagonal_ends{};

        bool is_empty() const { return (last_exit.end | diagonal_ends[0] | diagonal_ends[1]) == 0; }
        void serialize(Archive& archive);
    };

    /// The cells that have a move which has not ended, in any order.
    using Snapshot = std::vector<std::pair<Cell, CellHistory>>;

    MoveScheduler(const CrowdContext& context, AgentPool& agents, OccupancyMap& occupancy, Pibt& pibt,
                  LookaheadPlanner& lookahead);

    /// Appends a move for each agent that steps in PIBT's current round, and commits the round.
    void commit_round();
    /// Whether an agent is still moving out of the cell.
    bool is_being_vacated(Cell cell) const { return history_[cell].last_exit.end > context_.now; }

    /// It forgets the moves that have ended, since those delay no other.
    Snapshot snapshot();
    void rewind(const Snapshot& target);

private:
    /// The lowest corner of the 2 by 2 square that a diagonal step crosses.
    Cell square_of(Cell from, Direction step) const;
    /// For a write that makes it not empty.
    CellHistory& edit_history(Cell cell);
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
    /// The cells whose history is not empty.
    std::vector<Cell> used_cells_;
    // Scratch buffers: the agents that move in this round, and each follower with the agent whose cell it enters.
    std::vector<int> movers_;
    std::vector<std::pair<int, int>> followers_;
};

} // namespace cairn::nav
