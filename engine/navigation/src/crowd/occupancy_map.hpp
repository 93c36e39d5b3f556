#pragma once

#include "crowd/agent_pool.hpp"
#include "grid/cell_snapshot.hpp"

namespace cairn::nav {

/// Records what stands still on each cell: obstacles, and agents that are not moving.
///
/// A barrier, for an agent, is an occupant that will not make way for it: an obstacle, an agent that holds its ground,
/// or a standing agent of another team.
class OccupancyMap {
public:
    /// What a snapshot holds for one cell.
    struct CellState {
        std::uint16_t obstacle_count = 0;
        /// An `Occupancy`, widened so that there is no padding.
        std::uint16_t occupancy = vacant;

        bool operator==(const CellState&) const = default;
    };

    OccupancyMap(const Grid& grid, AgentPool& agents);

    /// Adds an obstacle to a cell (`change` is 1) or removes one (-1).
    void count_obstacle(Cell cell, int change);
    /// Marks or unmarks the agent's cells. Call it again after changing a standing agent's team, traits or claim.
    void set_standing(int agent, bool standing);

    /// Indexed by cell. The spans stay valid for as long as the map exists.
    std::span<const Occupancy> cells() const { return cells_; }
    std::span<const Occupancy> obstacle_cells() const { return obstacle_cells_; }

    bool has_obstacle(Cell cell) const { return obstacle_counts_[cell] != 0; }
    /// Whether the agent would cover a barrier if it were on the cell.
    bool is_barrier(int agent, Cell cell) const;
    /// Whether the step ends on a barrier, or cuts the corner of one.
    bool is_step_blocked(int agent, Cell from, Direction step) const;
    /// Whether any cell of the grid holds a barrier for the team.
    bool has_barriers(Occupancy team) const { return totals_[vacant] + totals_[team] < grid_.cell_count(); }

    const CellSnapshot<CellState>& snapshot();
    void rewind(const CellSnapshot<CellState>& target);

private:
    void update(Cell cell);
    CellState state_of(Cell cell) const { return {obstacle_counts_[cell], cells_[cell]}; }

    const Grid& grid_;
    AgentPool& agents_;
    std::vector<Occupancy> cells_;
    /// As `cells_`, but without the agents.
    std::vector<Occupancy> obstacle_cells_;
    std::vector<std::uint16_t> obstacle_counts_;
    /// The number of cells that have each value of `Occupancy`.
    std::array<int, 256> totals_;
    CellTracker<CellState> tracker_;
};

} // namespace cairn::nav
