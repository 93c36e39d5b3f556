#pragma once

#include "crowd/field_planner.hpp"
#include "crowd/move_scheduler.hpp"

namespace cairn::nav {

/// A crowd's state between two ticks, without what follows from its agents: claims, reservations and traffic costs.
/// It shares with the crowd's other snapshots whatever is the same in them.
struct CrowdSnapshot {
    Time now = 0;
    Random random;
    std::int64_t expected_turn_work = 0;
    double timesteps = 0;
    CellSnapshot<std::uint8_t> costs;
    CellSnapshot<OccupancyMap::CellState> occupancy;
    AgentPool::Snapshot agents;
    FieldPlanner::Snapshot fields;
    MoveScheduler::Snapshot history;

    /// Leaves out `costs`. It must be read into a new snapshot, and then pass `is_valid`.
    void serialize(Archive& archive, int cell_count);
    bool is_valid(const Grid& grid) const;
};

} // namespace cairn::nav
