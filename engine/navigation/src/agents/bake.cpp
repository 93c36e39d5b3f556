#include "agents/bake.hpp"

#include <cairn/physics/character.hpp>
#include <cairn/physics/physics.hpp>
#include <cairn/world/native_part.hpp>

namespace cairn {
namespace {

/// The rise of a surface for each metre along X and Z.
Vec2 gradient_of(const Vec3& normal) {
    return -Vec2(normal.x, normal.z) / normal.y;
}

/// The lowest static surface under `top` that is level enough and has clearance above it.
Result<std::optional<RayHit>> find_ground(World& world, const Vec3& top, double cell_size, const NavBake& bake) {
    constexpr int max_surfaces = 32;
    constexpr double skin = 0.01;
    const double min_normal_y = std::cos(glm::radians(bake.max_slope_degrees)) - 1e-6;
    std::optional<RayHit> lowest;
    Vec3 from = top;
    double ceiling = std::numeric_limits<double>::infinity();
    for (int count = 0; count < max_surfaces && top.y - from.y < bake.size.y; ++count) {
        const Result<std::optional<RayHit>> cast = raycast(world, from, {0, -1, 0}, bake.size.y - (top.y - from.y));
        CAIRN_TRY(cast);
        if (!*cast) {
            break;
        }
        const RayHit& hit = **cast;
        from.y = hit.point.y - skin;
        const Body* body = store_of<Body>(world).find(hit.entity);
        if (body != nullptr ? body->motion != Motion::fixed : store_of<Character>(world).find(hit.entity) != nullptr) {
            continue;
        }
        // The surface above may be a low step, which the overlap test below would miss.
        const bool is_covered = std::exchange(ceiling, hit.point.y) - hit.point.y < bake.clearance;
        if (is_covered || hit.normal.y < min_normal_y) {
            continue;
        }
        const Vec2 rise = glm::abs(gradient_of(hit.normal)) * cell_size / 2.0;
        const double bottom = rise.x + rise.y + bake.step_height + skin;
        const double height = std::max(bake.clearance - bottom, skin);
        const double side = cell_size * (1 - skin);
        const Result<bool> blocked =
            overlaps_static_body(world, hit.point + Vec3(0, bottom + height / 2, 0), {side, height, side});
        CAIRN_TRY(blocked);
        lowest = *blocked ? lowest : hit;
        // A hit without a Body is terrain, and anything under terrain is buried.
        if (body == nullptr) {
            break;
        }
    }
    return lowest;
}

} // namespace

Result<BakedGround> bake_map(World& world, const Vec3& origin, double cell_size, const NavBake& bake, nav::Map& map) {
    BakedGround baked{std::vector<float>(map.costs.size()), std::vector<std::uint8_t>(map.costs.size())};
    std::vector<glm::vec2> gradients(map.costs.size());
    for (int index = 0; index < std::ssize(map.costs); ++index) {
        const glm::ivec2 coordinates(index % map.width, index / map.width);
        const Vec3 top = origin + Vec3(coordinates.x * cell_size, bake.size.y / 2, coordinates.y * cell_size);
        const Result<std::optional<RayHit>> ground = find_ground(world, top, cell_size, bake);
        CAIRN_TRY(ground);
        if (!*ground) {
            map.costs[index] = 0;
            continue;
        }
        baked.heights[index] = static_cast<float>((*ground)->point.y - origin.y);
        gradients[index] = gradient_of((*ground)->normal);
        // A ledge is a difference in height from the previous cell that the two cells' slopes do not explain.
        for (int axis = 0; axis < 2; ++axis) {
            const int before = index - (axis == 0 ? 1 : map.width);
            if (coordinates[axis] == 0 || map.costs[before] == 0) {
                continue;
            }
            const auto [gentler, steeper] = std::minmax(gradients[before][axis], gradients[index][axis]);
            const double rise = baked.heights[index] - baked.heights[before];
            if (std::abs(rise - std::clamp(rise, gentler * cell_size, steeper * cell_size)) > bake.step_height + 1e-4) {
                baked.ledges[before] |= 1U << axis;
                baked.ledges[index] |= 1U << nav::opposite(axis);
            }
        }
    }
    return baked;
}

} // namespace cairn
