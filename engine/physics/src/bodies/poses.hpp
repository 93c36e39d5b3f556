#pragma once

#include <cairn/world/world.hpp>

namespace cairn {

/// The world pose for an entity's collider. Fails if the entity is sheared or too far from the origin.
Result<Pose> collider_pose(World& world, Entity entity);

/// A number that changes whenever the entity or an ancestor is teleported (`Transforms::jump`).
std::uint32_t teleport_stamp(const World& world, Entity entity);

/// Whether a collider that was built at one scale can be used at the other.
inline bool same_scale(const Vec3& a, const Vec3& b) {
    return glm::all(glm::lessThanEqual(glm::abs(a - b), 1e-6 * glm::abs(a)));
}

inline Vec3 clamp_length(const Vec3& vector, double longest) {
    const double length = glm::length(vector);
    return length > longest ? vector * (longest / length) : vector;
}

} // namespace cairn
