#pragma once

#include "agents/map_source.hpp"
#include "bake/grid_shape.hpp"
#include "crowd/crowd.hpp"

#include <cairn/navigation/navigation.hpp>

namespace cairn {

/// A NavGrid's cells as they are placed in the world, and the crowd on them.
struct WorldGrid {
    /// Its snapshots share it.
    std::shared_ptr<const GridShape> shape;
    std::unique_ptr<nav::TileSource> source;
    std::unique_ptr<nav::Crowd> crowd;
    /// The Agent part's slot, for each index in the crowd.
    std::vector<PartStore::Slot> agent_slots;
    MapWatch map_watch;
    /// Of the NavGrid's entity.
    std::uint64_t serial = 0;

    /// Gives it a new crowd, on a level that has no tile yet.
    void reset(World& world, std::shared_ptr<const GridShape> new_shape);

    const nav::FloorGrid& grid() const { return crowd->grid(); }
    double cell_size() const { return shape->cell_size; }

    /// The centre, on the ground, of an agent that is at the place.
    Vec3 point_of(const nav::Place& place, int size = 1) const;
    /// The same at the core of a cell.
    Vec3 point_of(nav::Cell cell, int size = 1) const { return point_of({cell, grid().shift_of(cell)}, size); }
    Vec3 point_of(const nav::AgentBody& body) const {
        return shape->to_world({body.centre().x, body.height, body.centre().y});
    }

    /// The costs that were set, at the same places in the world on a grid with cells of the same size.
    nav::CostOverrides costs_on(const GridShape& other) const;

    /// The radius of the widest body that an agent of this size holds.
    double max_radius(int size) const { return cell_size() * ((size - 1) / 2.0 + std::numbers::sqrt2 / 4); }
    /// The smallest size that holds a body of this radius, or else the largest.
    int size_for(double radius) const;
    Result<nav::AgentClass> class_for(double radius, const std::optional<std::string>& kind) const;
};

/// Reads the map and bakes it, as the part specifies. The crowd starts empty.
Result<WorldGrid> make_world_grid(World& world, Entity entity, const NavGrid& part,
                                  const std::function<nav::CostOverrides(const GridShape&)>& costs_for);

/// Makes a grid from a save or a snapshot watch its map's asset. Returns false if the map has changed since then.
bool watch_map(World& world, const NavGrid& part, WorldGrid& world_grid);

} // namespace cairn
