#pragma once

#include "agents/grid_snapshot.hpp"
#include "agents/obstacle_set.hpp"

namespace cairn {

/// A stored format.
struct SavedCost {
    std::int32_t column;
    std::int32_t row;
    std::int32_t cost;
};

/// The costs that the game has set on one grid. Copies share the columns that neither has changed since.
class CostOverrides {
public:
    void set(int column, int row, int cost);
    /// By column and then by row.
    std::vector<SavedCost> list() const;

private:
    PagedArray<std::shared_ptr<std::map<int, int>>> columns_;
};

/// Owns the `WorldGrid` of each NavGrid, with the obstacles on the grids and the costs that the game has set.
class GridSet {
public:
    /// What a snapshot holds for one NavGrid.
    struct Saved {
        Entity entity;
        std::uint64_t serial = 0;
        CostOverrides costs;
        std::optional<GridSnapshot> built;
    };

    /// Oldest first.
    using Snapshot = std::vector<Saved>;

    GridSet(World& world, Transforms::Watcher watcher)
        : world_(world), parts_(store_of<NavGrid>(world)), obstacles_(world, watcher, grids_) {}

    WorldGrids& all() { return grids_; }
    const WorldGrids& all() const { return grids_; }
    ObstacleSet& obstacles() { return obstacles_; }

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
    Status set_cost(Entity entity, const Vec3& point, int cost);

    Snapshot snapshot();
    /// Leaves out the obstacles.
    void rewind(const Snapshot& target);
    /// Returns false if the entity has no NavGrid.
    bool load_costs(Entity entity, std::span<const SavedCost> costs);
    /// The grids with their crowds. None is read if any map has changed since the save.
    void read_grids(Archive& archive);

private:
    World& world_;
    NativeStore<NavGrid>& parts_;
    WorldGrids grids_;
    ObstacleSet obstacles_;
    /// The costs that the game has set, by the grid's serial. They are applied again when a
    /// save's own copy of the grid cannot be used.
    std::map<std::uint64_t, CostOverrides> cost_overrides_;
};

} // namespace cairn
