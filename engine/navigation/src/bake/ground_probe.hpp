#pragma once

#include "bake/grid_shape.hpp"

#include <cairn/physics/static_colliders.hpp>
#include <cairn/terrain/water.hpp>

namespace cairn {

/// The most that stairs rise for each metre.
inline constexpr double max_stair_slope = 1.2;

/// Feels the static bodies and the terrain over some of a grid's columns, in world space. A place is an X and a Z.
class GroundProbe {
public:
    struct Surface {
        double height = 0;
        Vec3 normal{0, 1, 0};
        bool is_terrain = false;
        /// Whether it is level enough, has no other close above it, and is not under deep water.
        bool is_ground = false;

        /// The most that it rises within a square of this half side.
        double rise_within(double half) const { return (std::abs(normal.x) + std::abs(normal.z)) / normal.y * half; }
    };

    /// Where a walk has ended, and the highest that it has been.
    struct Walk {
        double height;
        double highest;
    };

    /// `shape` must be baked. The probe subtracts its work from `work`.
    GroundProbe(World& world, const GridShape& shape, const GridRect& columns, std::int64_t& work);

    bool has_bodies() const { return !colliders_.empty(); }
    /// From the top down. Nothing under terrain counts. The result is valid until the next use of the probe.
    std::span<const Surface> surfaces_at(const Vec2& place);
    /// Whether a static body is in an upright box, or in the cylinder within that.
    bool is_solid(const Vec2& middle, const Vec2& half_size, double bottom, double top, bool is_round = false);
    /// Whether a static body is between two points.
    bool is_hidden(const Vec3& from, const Vec3& to) {
        work_ -= 3;
        return colliders_.is_hit_by(from, to);
    }
    /// Follows the ground in short steps, as feet would on stairs. Empty if it meets a ledge or a drop.
    std::optional<Walk> walk(const Vec2& from, double height, const Vec2& to);

private:
    void add_surfaces(const Vec2& place, const Vec2& aside, std::vector<Surface>& found);
    void level_bevels(const Vec2& place);
    bool is_flooded(const Vec3& point) const;

    const BakeLimits& limits_;
    std::int64_t& work_;
    StaticColliders colliders_;
    std::vector<TerrainSurface> terrains_;
    std::vector<PlacedWater> waters_;
    std::vector<StaticColliders::Surface> hits_;
    std::vector<Surface> surfaces_;
    std::vector<Surface> beside_;
};

} // namespace cairn
