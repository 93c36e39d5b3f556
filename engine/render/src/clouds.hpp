#pragma once

#include "frustum.hpp"

namespace cairn {

struct Particles;

/// An emitter with particles in view. It points into the world.
struct Cloud {
    const Particles* part = nullptr;
    /// From its particles' space to scene space.
    Mat3 axes{1};
    Vec3 origin{0};
    float distance = 0;
    /// Of its entity, to settle ties.
    std::uint64_t serial = 0;
    /// How many of the scene's blended draws come before it.
    std::size_t draws_behind = 0;
};

/// It does not depend on where a perspective camera looks, so turning never changes the order.
inline float distance_for_sorting(const Frustum& frustum, const glm::vec3& point) {
    return frustum.orthographic() ? glm::dot(point, glm::vec3(frustum.forward())) : glm::length(point);
}

/// Farthest first.
std::vector<Cloud> gather_clouds(World& world, const Frustum& frustum, const Vec3& camera_position);

} // namespace cairn
