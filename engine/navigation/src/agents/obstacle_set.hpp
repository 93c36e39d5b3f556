#pragma once

#include "agents/world_grid.hpp"

#include <cairn/world/native_part.hpp>

#include <map>

namespace cairn {

/// The grids that have been built, by their entities' serials.
using WorldGrids = std::map<std::uint64_t, WorldGrid>;

/// Tracks the cells that each NavObstacle blocks on each grid.
class ObstacleSet {
public:
    /// By the grid's serial.
    using Footprints = std::map<std::uint64_t, std::vector<nav::Cell>>;
    /// By the part's slot. Null for a part that has not started.
    using Obstacles = PagedArray<std::shared_ptr<const Footprints>>;

    struct Snapshot {
        std::shared_ptr<const PartStore::Layout> layout;
        Obstacles obstacles;

        /// The cells that each obstacle blocks on one grid. The grid's crowd has its own counts of them.
        void write_cells(Archive& archive, std::uint64_t grid) const;
    };

    ObstacleSet(World& world, Transforms::Watcher watcher, WorldGrids& grids)
        : world_(world), parts_(store_of<NavObstacle>(world)), watcher_(watcher), grids_(grids) {}

    bool contains(Entity entity) const { return parts_.has(entity) && obstacles_[parts_.slot_of(entity)]; }
    /// Adds the obstacle, or moves it to where its entity and fields now put it.
    void update(Entity entity);
    void update_all();
    void remove(Entity entity);
    /// Must be called before a grid is destroyed.
    void forget_grid(const WorldGrid& grid);

    Snapshot snapshot() { return {parts_.layout(), obstacles_}; }
    /// It leaves the crowds' counts alone.
    void rewind(const Snapshot& target);
    /// The other half of `Snapshot::write_cells`.
    void read_cells(Archive& archive, const WorldGrid& grid);

private:
    void count(const Footprints& footprints, int change) const;
    std::vector<PartStore::Slot> started_slots() const;

    World& world_;
    NativeStore<NavObstacle>& parts_;
    Transforms::Watcher watcher_;
    WorldGrids& grids_;
    Obstacles obstacles_;
};

} // namespace cairn
