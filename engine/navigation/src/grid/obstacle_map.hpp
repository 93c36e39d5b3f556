#pragma once

#include "grid/floor_grid.hpp"

#include <functional>
#include <map>

namespace cairn::nav {

/// What stands on a cell: nothing, an agent with no order (its team plus one), or one of the others here.
using Occupancy = std::uint8_t;
inline constexpr Occupancy vacant = 0;
/// An agent that waits to go on. It is a barrier to no one.
inline constexpr Occupancy waiting = 252;
/// Kept clear for an agent that is on a link. Others wait for it, and do not plan round it.
inline constexpr Occupancy held = 253;
/// An agent that holds its ground.
inline constexpr Occupancy immovable = 254;
inline constexpr Occupancy obstacle = 255;

/// Whether it will not make way for an agent of the team, so that any detour is better.
constexpr bool is_barrier_to(Occupancy team, Occupancy there) {
    return there != vacant && there != team && there != waiting && there != held;
}

/// The boxes of NavObstacles, and the cells that they block.
class ObstacleMap {
public:
    /// By ID. A box is the cube from -1 to 1, transformed. Its x is the column, its y the height and its z the row.
    using Boxes = PagedArray<std::shared_ptr<const Affine>>;

    /// A box that touches a passage's way blocks the cells at both its ends.
    struct Passage {
        /// That of its first corner.
        Column column;
        std::array<Cell, 2> ends;
        std::vector<Vec3> corners;

        bool operator==(const Passage&) const = default;
    };

    /// `on_change` is called when a cell becomes blocked or free.
    ObstacleMap(const FloorGrid& grid, std::function<void(Cell)> on_change);

    const Boxes& boxes() const { return boxes_; }
    /// Null removes it.
    void set(int id, std::shared_ptr<const Affine> box);
    /// The IDs of the boxes that someone who stands at a point is in.
    std::vector<int> ids_at(const Vec3& point) const;
    void set_passages(std::vector<Passage> passages);
    void rewind(const Boxes& target);
    /// Call it with -1 before a tile's cells are replaced or erased, and with 1 after they are put.
    void count_tile(int tile, int change);

    /// `obstacle` or `vacant`.
    const CellArray<Occupancy>& marks() const { return marks_; }
    bool empty() const { return blocked_count_ == 0; }
    bool blocks(Cell cell, int size = 1) const {
        return !empty() && grid_.any_covered(cell, size, [&](Cell covered) { return marks_[covered] != vacant; });
    }
    /// The grid's `open_sides`, less those that lead into an obstacle or cut its corner.
    unsigned open_sides(Cell cell, AgentClass agent) const;

private:
    GridRect columns_under(const Affine& box) const;
    GridRect zones_under(const Affine* box) const;
    /// Whether the box is in the room over a square of the ground.
    bool touches(const Affine& box, const Vec3& middle, double half_side) const;
    void count_cell(Cell cell, int change);
    void count(const Affine& box, const GridRect& area, int change);
    void count_passages(const Affine& box, std::span<const Passage> passages, int change);

    const FloorGrid& grid_;
    std::function<void(Cell)> on_change_;
    Boxes boxes_;
    std::vector<Passage> passages_;
    /// The IDs of the boxes that reach into each large square of columns.
    std::map<std::pair<int, int>, std::set<int>> zones_;
    CellArray<std::uint16_t> counts_;
    CellArray<Occupancy> marks_;
    int blocked_count_ = 0;
};

} // namespace cairn::nav
