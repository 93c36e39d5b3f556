#include "bake/ground_probe.hpp"

#include "bake/water_watch.hpp"

#include <cairn/navigation/navigation.hpp>
#include <cairn/terrain/terrain.hpp>
#include <cairn/world/native_part.hpp>

namespace cairn {
namespace {

constexpr int ray_work = 6;
constexpr int overlap_work = 12;
/// Surfaces that are nearer than this, in metres, are one.
constexpr double same_surface = 0.01;
const Vec2 seam_offset(0.031, 0.029);
constexpr double bevel_width = 0.15;

WorldBox box_over(const GridShape& shape, const GridRect& columns) {
    const Vec3 low = shape.to_world({columns.first.x - 0.5, 0, columns.first.y - 0.5});
    const Vec3 high = shape.to_world({columns.last.x + 0.5, 0, columns.last.y + 0.5});
    const double top = shape.bake->top + shape.bake->clearance;
    return {{(low.x + high.x) / 2, (shape.bake->bottom + top) / 2, (low.z + high.z) / 2},
            {(high.x - low.x) / 2, (top - shape.bake->bottom) / 2, (high.z - low.z) / 2}};
}

} // namespace

GroundProbe::GroundProbe(World& world, const GridShape& shape, const GridRect& columns, std::int64_t& work)
    : limits_(*shape.bake), work_(work), colliders_(world, box_over(shape, columns), store_of<Agent>(world)) {
    // A terrain that is tilted is reported by the step that follows.
    std::ignore = each_terrain(world, [&](Entity entity, const Terrain& terrain, const TerrainSurface& surface) {
        if (terrain.collide && world.entities.alive(entity)) {
            terrains_.push_back(surface);
        }
        return Status();
    });
    list_baked_waters(world, waters_);
    const WorldBox probed = box_over(shape, columns);
    std::erase_if(waters_, [&](const PlacedWater& water) {
        const WorldBox box = water.bounds();
        return glm::any(glm::greaterThan(glm::abs(box.centre - probed.centre), box.half_size + probed.half_size));
    });
}

bool GroundProbe::is_flooded(const Vec3& point) const {
    return std::ranges::any_of(waters_, [&](const PlacedWater& water) {
        const std::optional<WaterColumn> column = water.column_at(point);
        // A tank on the floor above floods nothing below it.
        return column && column->level - point.y > limits_.wading_depth &&
               column->bottom < point.y + limits_.wading_depth;
    });
}

// The bodies' surfaces a little beside a place, with the heights that they would have at it.
void GroundProbe::add_surfaces(const Vec2& place, const Vec2& aside, std::vector<Surface>& found) {
    work_ -= ray_work;
    hits_.clear();
    colliders_.find_surfaces(place + aside, hits_);
    for (const auto& [height, normal] : hits_) {
        const double rise = normal.y >= limits_.min_normal_y ? glm::dot(Vec2(normal.x, normal.z), aside) / normal.y : 0;
        found.push_back({height + rise, normal});
    }
}

// A bevel, or the end of a ramp, is steep but no obstacle. It gives way to level ground that is right beside it.
void GroundProbe::level_bevels(const Vec2& place) {
    const auto is_steep = [&](const Surface& surface) { return surface.normal.y < limits_.min_normal_y; };
    if (std::ranges::none_of(surfaces_, is_steep)) {
        return;
    }
    beside_.clear();
    for (nav::Direction step = 0; step < 4; ++step) {
        add_surfaces(place, Vec2(nav::step_of(step)) * bevel_width, beside_);
    }
    std::erase_if(beside_, is_steep);
    for (Surface& surface : surfaces_) {
        const auto apart = [&](const Surface& other) { return std::abs(other.height - surface.height); };
        const auto nearest = std::ranges::min_element(beside_, {}, apart);
        if (is_steep(surface) && nearest != beside_.end() && apart(*nearest) <= bevel_width) {
            surface = *nearest;
        }
    }
}

std::span<const GroundProbe::Surface> GroundProbe::surfaces_at(const Vec2& place) {
    surfaces_.clear();
    --work_;
    if (has_bodies()) {
        // One ray could fall through a seam between two bodies, or between planks.
        add_surfaces(place, seam_offset, surfaces_);
        add_surfaces(place, -seam_offset, surfaces_);
        level_bevels(place);
    }
    for (const TerrainSurface& terrain : terrains_) {
        if (const std::optional point = terrain.point_at(place.x, place.y)) {
            surfaces_.push_back({point->position.y, point->normal, /*is_terrain=*/true});
        }
    }
    std::erase_if(surfaces_, [&](const Surface& surface) {
        return !(surface.height >= limits_.bottom && surface.height <= limits_.top && surface.normal.y > 0);
    });
    std::ranges::sort(surfaces_, std::greater(), [](const Surface& surface) {
        return std::tuple(surface.height, surface.normal.y, surface.normal.x, surface.normal.z, surface.is_terrain);
    });
    std::size_t count = 0;
    double ceiling = std::numeric_limits<double>::infinity();
    for (Surface surface : surfaces_) {
        if (ceiling - surface.height >= same_surface) {
            surface.is_ground = surface.normal.y >= limits_.min_normal_y &&
                                ceiling - surface.height >= limits_.clearance &&
                                !is_flooded({place.x, surface.height, place.y});
            ceiling = surface.height;
            surfaces_[count++] = surface;
        }
        if (surface.is_terrain) {
            break;
        }
    }
    return std::span(surfaces_).first(count);
}

bool GroundProbe::is_solid(const Vec2& middle, const Vec2& half_size, double bottom, double top, bool is_round) {
    const double half_height = std::max((top - bottom) / 2, same_surface);
    work_ -= has_bodies() ? overlap_work : 0;
    return has_bodies() &&
           colliders_.overlaps({{middle.x, bottom + half_height, middle.y}, {half_size.x, half_height, half_size.y}},
                               is_round);
}

std::optional<GroundProbe::Walk> GroundProbe::walk(const Vec2& from, double height, const Vec2& to) {
    // In metres: less than the tread of any stair.
    constexpr double stride = 0.18;
    constexpr double max_strides = 32;
    const int strides = static_cast<int>(std::min(glm::distance(from, to) / stride + 1, max_strides));
    Walk walk{height, height};
    double slope_rise = 0;
    for (int index = 1; index <= strides; ++index) {
        const std::span<const Surface> surfaces = surfaces_at(glm::mix(from, to, static_cast<double>(index) / strides));
        const auto next = std::ranges::find_if(surfaces, [&](const Surface& surface) {
            return surface.is_ground &&
                   std::abs(surface.height - walk.height) <= limits_.step_height + slope_rise + 1e-4;
        });
        if (next == surfaces.end()) {
            return std::nullopt;
        }
        walk = {next->height, std::max(walk.highest, next->height)};
        slope_rise = next->rise_within(glm::distance(from, to) / strides);
    }
    return walk;
}

} // namespace cairn
