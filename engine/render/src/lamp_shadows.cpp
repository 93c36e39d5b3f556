#include "lamp_shadows.hpp"

#include <glm/ext/matrix_transform.hpp>

#include <cmath>

namespace cairn {
namespace {

/// Tiles along the atlas's side.
constexpr std::array grids{2, 3, 4, 6, 8, 12};
/// How far past a lamp's light the filter and the normal offset can together reach.
constexpr double tile_margin_texels = 5;

/// A wider beam would waste most of a flat map on its rim.
bool needs_cube(const ShadowWish& wish) {
    return wish.angle > glm::radians(60.0);
}

int tiles_for(const ShadowWish& wish) {
    return needs_cube(wish) ? 6 : 1;
}

/// In the order of `cube_face` in shaders/shadows.glsl.
Vec3 face_direction(int face) {
    return Mat3(face % 2 == 0 ? 1 : -1)[face / 2];
}

Box box_around(const Frustum& frustum, const glm::vec3& apex) {
    const Vec3 middle = frustum.forward() * frustum.far;
    const Vec3 reach = (glm::abs(frustum.axes[0]) + glm::abs(frustum.axes[1])) * frustum.half_size_at(frustum.far).x;
    const Vec3 low = glm::min(middle - reach, 0.0);
    const Vec3 high = glm::max(middle + reach, 0.0);
    return {Vec3(apex) + (low + high) / 2.0, (high - low) / 2.0};
}

ShadowTile tile_of(const Frustum& frustum, const glm::vec3& apex, glm::ivec2 corner, int side) {
    ShadowTile tile{corner, side, glm::translate(scene_to_clip(frustum), -apex)};
    const float half = static_cast<float>(side) / 2;
    const glm::mat4 to_middle = glm::translate(glm::mat4(1), glm::vec3(glm::vec2(corner) + half, 0));
    tile.scene_to_atlas = glm::scale(to_middle, {half, -half, 1}) * tile.scene_to_clip;
    tile.volume = planes_of(frustum);
    for (Plane& plane : tile.volume) {
        plane.offset -= glm::dot(plane.normal, apex);
    }
    return tile;
}

} // namespace

std::vector<ShadowTile> share_shadow_atlas(Lighting& lighting, int atlas_side, std::span<const Plane> view) {
    std::ranges::stable_sort(lighting.shadow_wishes, {}, &ShadowWish::distance);
    int wanted = 0;
    for (const ShadowWish& wish : lighting.shadow_wishes) {
        wanted += tiles_for(wish);
    }
    const int grid =
        *std::find_if(grids.begin(), grids.end() - 1, [&](int across) { return across * across >= wanted; });
    const int side = atlas_side / grid;

    std::vector<ShadowTile> tiles;
    for (const ShadowWish& wish : lighting.shadow_wishes) {
        if (std::ssize(tiles) + tiles_for(wish) > grid * grid) {
            continue;
        }
        Lamp& lamp = lighting.lamps[wish.lamp];
        const double slope = (needs_cube(wish) ? 1 : std::tan(wish.angle)) * side / (side - 2 * tile_margin_texels);
        const double range = 1 / lamp.inverse_range;
        lamp.first_tile = static_cast<std::int32_t>(tiles.size());
        lamp.tile_count = tiles_for(wish);
        lamp.texel_slope = static_cast<float>(2 * slope / side);
        for (int face = 0; face < lamp.tile_count; ++face) {
            const Vec3 direction = needs_cube(wish) ? face_direction(face) : Vec3(-lamp.backward);
            const Frustum frustum{.axes = glm::mat3_cast(look_rotation(direction)),
                                  .slope = Vec2(slope),
                                  .near = std::min(0.02, range / 100),
                                  .far = range * 1.05};
            const int number = lamp.first_tile + face;
            tiles.push_back(tile_of(frustum, lamp.position, glm::ivec2(number % grid, number / grid) * side, side));
            tiles.back().needed = touches(view, box_around(frustum, lamp.position));
        }
    }
    return tiles;
}

} // namespace cairn
