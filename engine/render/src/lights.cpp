#include "lights.hpp"

#include <cairn/world/native_part.hpp>

#include <cmath>

namespace cairn {
namespace {

/// High, and to the right behind the default view, so that the faces of a box differ.
Sun default_sun() {
    return {.toward = glm::normalize(Vec3(2, 5, 3)), .color = glm::vec3(1)};
}

glm::vec3 color_of(const Light& light) {
    return rgb_of(light.color) * static_cast<float>(light.intensity);
}

Vec3 backward_of(World& world, Entity entity) {
    return world.transforms.world_rotation(entity) * Vec3(0, 0, 1);
}

bool shines(const World& world, Entity entity, const Light& light) {
    return world.hierarchy.shown(entity) && color_of(light) != glm::vec3(0);
}

/// The oldest directional light with shadows, else the oldest directional light, else none.
Entity choose_sun(const World& world) {
    Entity sun;
    bool has_shadows = false;
    store_of<Light>(world).each([&](Entity entity, const Light& light) {
        const bool better = !sun || (light.shadows && !has_shadows);
        if (light.type == LightType::directional && better && shines(world, entity, light)) {
            sun = entity;
            has_shadows = light.shadows;
        }
    });
    return sun;
}

void set_cone(ListedLight& listed, const Light& light) {
    const double angle = glm::radians(light.angle_degrees);
    const double edge = std::cos(angle);
    const double scale = 1 / std::max(std::cos(angle * (1 - light.softness)) - edge, 1e-6);
    listed.cone_scale = static_cast<float>(scale);
    listed.cone_offset = static_cast<float>(-edge * scale);
}

bool reaches(std::span<const Plane> view, const glm::vec3& position, double range) {
    return std::ranges::all_of(
        view, [&](const Plane& plane) { return glm::dot(plane.normal, position) + plane.offset >= -range; });
}

} // namespace

void gather_lighting(World& world, const Vec3& camera_position, std::span<const Plane> view, Lighting& lighting) {
    lighting.environment = {};
    lighting.sun = {};
    lighting.listed.clear();
    // Hidden parts count here: switching off a scene's only lamp must not make the sun rise.
    bool lit_by_game = false;

    store_of<Environment>(world).each([&](Entity entity, const Environment& environment) {
        lit_by_game = true;
        if (world.hierarchy.shown(entity)) {
            lighting.environment = environment;
        }
    });

    const Entity sun = choose_sun(world);
    store_of<Light>(world).each([&](Entity entity, const Light& light) {
        lit_by_game = true;
        if (!shines(world, entity, light)) {
            return;
        }
        if (entity == sun) {
            lighting.sun = {backward_of(world, entity), color_of(light), light.shadows ? light.shadow_distance : 0};
            return;
        }
        ListedLight listed{.color = color_of(light), .backward = backward_of(world, entity)};
        if (light.type == LightType::spot) {
            set_cone(listed, light);
        }
        if (light.type != LightType::directional) {
            listed.position = world.transforms.world_position(entity) - camera_position;
            listed.inverse_range = static_cast<float>(1 / light.range);
        }
        if (light.type == LightType::directional || reaches(view, listed.position, light.range)) {
            lighting.listed.push_back(listed);
        }
    });

    if (!lit_by_game) {
        lighting.sun = default_sun();
    }
}

} // namespace cairn
