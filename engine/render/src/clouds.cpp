#include "clouds.hpp"

#include <cairn/visuals/emitter.hpp>

#include <cmath>
#include <numbers>

namespace cairn {
namespace {

/// How far from its position any part of a particle can be drawn, in the last `dt`.
double reach_of(const Particles& part, double dt) {
    const double growth = part.size_over_life.empty() ? 1 : std::ranges::max(part.size_over_life);
    const double to_corner = part.size * growth * (1 + part.variation.size) / std::numbers::sqrt2;
    const double speed = glm::length(part.swarm.fastest) + glm::length(part.gravity) * dt;
    return to_corner + part.wander + speed * (dt + part.stretch);
}

} // namespace

std::vector<Cloud> gather_clouds(World& world, const Frustum& frustum, const Vec3& camera_position) {
    const std::array<Plane, 6> view = planes_of(frustum);
    std::vector<Cloud> clouds;
    for (const auto& [entity, part] : active_emitters(world)) {
        const Swarm& swarm = part->swarm;
        if (swarm.particles.empty() || !world.entities.alive(entity) || !world.hierarchy.shown(entity)) {
            continue;
        }
        const bool local = swarm.space == ParticleSpace::local;
        const Vec3 place = world.transforms.world_position(entity);
        const Mat3 axes = local ? glm::mat3_cast(world.transforms.world_rotation(entity)) : Mat3(1);
        const Vec3 origin = (local ? place : swarm.origin) - camera_position;
        const Vec3 half_size = Vec3(swarm.high - swarm.low) / 2.0;
        const Box box{origin + axes * (Vec3(swarm.low) + half_size),
                      Mat3(glm::abs(axes[0]), glm::abs(axes[1]), glm::abs(axes[2])) * half_size +
                          reach_of(*part, world.dt)};
        // By the entity, since the middle of the particles trembles, and two clouds would keep changing places.
        const float distance = distance_for_sorting(frustum, place - camera_position);
        if (touches(view, box) && std::isfinite(distance)) {
            clouds.emplace_back(part, axes, origin, distance, world.entities.serial(entity));
        }
    }
    std::ranges::sort(clouds, {}, [](const Cloud& cloud) { return std::pair(-cloud.distance, cloud.serial); });
    return clouds;
}

} // namespace cairn
