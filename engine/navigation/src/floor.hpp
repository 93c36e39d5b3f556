#pragma once

#include "crowd.hpp"

#include <cairn/assets/library.hpp>
#include <cairn/navigation/navigation.hpp>
#include <cairn/schema/archive.hpp>

namespace cairn {

/// A NavGrid's cells as they lie in the world, and the crowd on them.
struct Floor {
    std::unique_ptr<nav::Crowd> crowd;
    /// The centre of the first cell. Columns run along +X and rows along +Z.
    Vec3 origin{0};
    double cell_size = 1;
    /// An obstacle that is this far above the ground is in no one's way.
    double headroom = 2;
    /// By cell, from the origin. Empty if it is flat.
    std::vector<float> heights;
    /// The Agent's slot for each walker.
    std::vector<PartStore::Slot> agents;
    /// A bit for each walker whose entity may have to be moved.
    std::vector<std::uint64_t> in_motion;
    /// Of the map as it was read, to tell whether a save was made on the same one.
    std::uint64_t map_hash = 0;
    /// The revision of the file that it was read from, which keeps that loaded, and what it was then.
    std::shared_ptr<const std::uint32_t> source_revision;
    std::uint32_t read_revision = 0;

    const nav::Grid& grid() const { return crowd->grid(); }

    /// The column and row of a walker whose centre is nearest to the point. They may be a little off the grid.
    glm::ivec2 locate(const Vec3& point, int size = 1) const;
    /// `no_cell` off the grid.
    nav::Cell cell_at(const Vec3& point) const;
    /// Where a walker fits that covers the point, or one within `reach` cells more of it. Else `no_cell`.
    nav::Cell spot_at(const Vec3& point, int size, int reach = 0) const;

    /// The centre of a walker on the cell, on the ground.
    Vec3 point_of(nav::Cell cell, int size = 1) const {
        double height = 0;
        if (!heights.empty()) {
            grid().cover(cell, size, [&](nav::Cell covered) { height += heights[covered]; });
        }
        const double half = (size - 1) / 2.0;
        return origin + Vec3((grid().x_of(cell) + half) * cell_size, height / (size * size),
                             (grid().y_of(cell) + half) * cell_size);
    }

    /// The widest body that a walker of this size keeps clear of all others.
    double largest_radius(int size) const { return cell_size * ((size - 1) / 2.0 + std::numbers::sqrt2 / 4); }
    /// The least size that holds a body.
    Result<int> size_for(double radius) const;

    /// The cells that a box touches: the cube from -1 to 1, through `box`.
    std::vector<nav::Cell> cells_under(const Affine& box) const;

    /// All but `agents` and the source. It is read into an empty floor.
    void serialize(Archive& archive);
};

/// Reads the map and bakes, as the part says. The crowd is empty.
Result<Floor> make_floor(World& world, Entity entity, const NavGrid& part);

/// Has a floor that was loaded watch its map's file. False if the map is no longer the one that it was made from.
bool watch_map(World& world, const NavGrid& part, Floor& floor);

} // namespace cairn
