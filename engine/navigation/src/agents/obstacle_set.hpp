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
    ObstacleSet(World& world, Transforms::Watcher watcher, WorldGrids& grids)
        : world_(world), parts_(store_of<NavObstacle>(world)), watcher_(watcher), grids_(grids) {}

    bool contains(Entity entity) const { return obstacles_.contains(world_.entities.serial(entity)); }
    /// Adds the obstacle, or moves it to where its entity and fields now put it.
    void update(Entity entity);
    void update_all();
    void remove(Entity entity);
    /// Must be called before a grid is destroyed.
    void forget_grid(const WorldGrid& grid);

    /// The cells that each obstacle blocks on one grid. The grid's crowd serializes its own counts of them.
    void serialize_cells(Archive& archive, WorldGrid& grid);

private:
    struct Footprint {
        WorldGrid* grid;
        std::vector<nav::Cell> cells;

        void count(int change) const;
    };

    struct Obstacle {
        Entity entity;
        std::vector<Footprint> footprints;
    };

    World& world_;
    NativeStore<NavObstacle>& parts_;
    Transforms::Watcher watcher_;
    WorldGrids& grids_;
    /// By the entity's serial.
    std::map<std::uint64_t, Obstacle> obstacles_;
};

} // namespace cairn
