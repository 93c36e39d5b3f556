#pragma once

#include "agents/world_grid.hpp"
#include "crowd/crowd_snapshot.hpp"

namespace cairn {

/// What stays the same from when a grid is built until it is built again.
struct GridShape {
    Vec3 origin{0};
    double cell_size = 1;
    double headroom = 2;
    std::vector<float> heights;
    std::uint64_t map_hash = 0;
    int width = 0;
    int height = 0;
    bool diagonals = false;
    /// Row by row.
    std::vector<std::uint8_t> ledges;

    void serialize(Archive& archive);
};

/// A `WorldGrid` between two ticks. It does not hold the map's asset, which would keep a released one alive.
struct GridSnapshot {
    std::shared_ptr<const GridShape> shape;
    nav::CrowdSnapshot crowd;
    std::vector<PartStore::Slot> agent_slots;
    std::vector<std::uint64_t> in_motion;
    /// Of the map's asset.
    std::uint32_t map_revision = 0;
    /// The map's asset has changed, and the next step will build the grid again.
    bool is_outdated = false;
    /// As `nav::Grid` has them.
    int stride = 0;

    /// Leaves out `agent_slots`.
    void write(Archive& archive) const;
};

GridSnapshot snapshot_grid(WorldGrid& grid);

/// In place, unless the grid has been built again since, or is a new one.
void rewind_grid(World& world, const NavGrid& part, WorldGrid& grid, const GridSnapshot& target);

/// Reads what `GridSnapshot::write` wrote into a new grid. Returns false if it is damaged, or if the map has changed
/// since the save.
bool read_grid(Archive& archive, World& world, const NavGrid& part, WorldGrid& grid);

} // namespace cairn
