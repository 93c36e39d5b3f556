#pragma once

#include "agents/grid_features.hpp"
#include "agents/grid_snapshot.hpp"
#include "bake/terrain_watch.hpp"
#include "bake/water_watch.hpp"

namespace cairn {

/// Owns the `WorldGrid` of each NavGrid, and keeps the grids up with the obstacles, the links and what is baked.
class GridSet {
public:
    /// What a snapshot holds for one NavGrid.
    struct Saved {
        Entity entity;
        std::uint64_t serial = 0;
        nav::CostOverrides costs;
        std::optional<GridSnapshot> built;
    };

    /// Oldest first.
    using Snapshot = std::vector<Saved>;

    GridSet(World& world, Transforms::Watcher watcher)
        : world_(world), parts_(store_of<NavGrid>(world)), features_(world, watcher, grids_) {}

    WorldGrids& all() { return grids_; }
    const WorldGrids& all() const { return grids_; }
    GridFeatures& features() { return features_; }

    /// The entity whose NavGrid the agent belongs on. Null if there is none.
    Entity entity_for(const Agent& part) const;
    /// Null if the entity's grid has not been built.
    WorldGrid* find(Entity entity);
    /// Builds the grid if it has not been built. Baking is deferred until then, so that the bodies round it exist.
    Result<WorldGrid*> find_or_build(Entity entity);
    /// The entity must not have a grid already.
    WorldGrid& add(Entity entity, WorldGrid grid);
    /// Also forgets the costs that were set. The grid must have no agents on it.
    void remove(Entity entity);
    /// Marks the tiles of the baked grids where static bodies or terrain have changed.
    Status note_level_changes();

    Snapshot snapshot();
    void rewind(const Snapshot& target);
    /// Returns false if the entity has no NavGrid.
    bool load_costs(Entity entity, std::span<const nav::CostOverride> costs);
    /// Those of a grid that has not been built since a load.
    nav::CostOverrides& loaded_costs(Entity entity) { return loaded_costs_[world_.entities.serial(entity)]; }
    /// The grids with their crowds. None is read if any cannot be used.
    void read_grids(Archive& archive);

private:
    bool has_baked_grid() const;
    /// Takes the level as it now is for what the grids were baked from.
    void watch_level();
    void mark_stale(const WorldBox& box);

    World& world_;
    NativeStore<NavGrid>& parts_;
    WorldGrids grids_;
    GridFeatures features_;
    TerrainWatch terrains_;
    WaterWatch waters_;
    /// The costs from a save, by the grid's serial, until the grid is built.
    std::map<std::uint64_t, nav::CostOverrides> loaded_costs_;
};

} // namespace cairn
