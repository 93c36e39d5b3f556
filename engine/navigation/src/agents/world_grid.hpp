#pragma once

#include "agents/map_source.hpp"
#include "crowd/crowd.hpp"

#include <cairn/navigation/navigation.hpp>

namespace cairn {

struct GridShape;

/// A NavGrid's cells as they are placed in the world, and the crowd on them.
struct WorldGrid {
    std::unique_ptr<nav::Crowd> crowd;
    /// The centre of the first cell. Columns run along +X and rows along +Z.
    Vec3 origin{0};
    double cell_size = 1;
    /// An obstacle that is at least this far above the ground blocks nothing.
    double headroom = 2;
    /// Each cell's height above `origin`. Empty if the grid is flat.
    std::vector<float> heights;
    /// The Agent part's slot, for each index in the crowd.
    std::vector<PartStore::Slot> agent_slots;
    /// A bit for each index in the crowd, set if the agent's entity may have to be moved.
    std::vector<std::uint64_t> in_motion;
    /// The hash of the map as it was read, which shows whether a save was made on the same map.
    std::uint64_t map_hash = 0;
    MapWatch map_watch;
    /// Of the NavGrid's entity.
    std::uint64_t serial = 0;
    /// What its snapshots share. Null until the first.
    std::shared_ptr<const GridShape> shape;

    const nav::Grid& grid() const { return crowd->grid(); }

    /// The column and row at which an agent's centre is nearest to the point. They may be a little off the grid.
    glm::ivec2 locate(const Vec3& point, int size = 1) const;
    /// The cell under the point, or `no_cell` off the grid.
    nav::Cell cell_at(const Vec3& point) const;
    /// The nearest cell where an agent fits and is within `reach` cells of covering the point, or `no_cell`.
    nav::Cell walkable_cell_near(const Vec3& point, int size, int reach = 0) const;

    /// The centre, on the ground, of an agent that is on the cell.
    Vec3 point_of(nav::Cell cell, int size = 1) const {
        double height = 0;
        if (!heights.empty()) {
            grid().for_each_covered(cell, size, [&](nav::Cell covered) { height += heights[covered]; });
        }
        const double half = (size - 1) / 2.0;
        return origin + Vec3((grid().x_of(cell) + half) * cell_size, height / (size * size),
                             (grid().y_of(cell) + half) * cell_size);
    }

    /// The radius of the widest body for which an agent of this size never overlaps another.
    double max_radius(int size) const { return cell_size * ((size - 1) / 2.0 + std::numbers::sqrt2 / 4); }
    /// The smallest agent size that holds a body of this radius.
    Result<int> size_for(double radius) const;

    /// The cells that a box touches. The box is the cube from -1 to 1, transformed by `box`.
    std::vector<nav::Cell> cells_under(const Affine& box) const;
};

/// Reads the map and bakes it, as the part specifies. The crowd starts empty.
Result<WorldGrid> make_world_grid(World& world, Entity entity, const NavGrid& part);

/// Makes a grid from a save or a snapshot watch its map's asset. Returns false if the map has changed since then.
bool watch_map(World& world, const NavGrid& part, WorldGrid& world_grid);

} // namespace cairn
