#pragma once

#include <cairn/world/world.hpp>

namespace cairn {

/// The world pose for an entity's collider. Fails if the entity is sheared or too far from the origin.
Result<Pose> collider_pose(World& world, Entity entity);

/// Whether a collider that was built at one scale can be used at the other.
inline bool same_scale(const Vec3& a, const Vec3& b) {
    return glm::all(glm::lessThanEqual(glm::abs(a - b), 1e-6 * glm::abs(a)));
}

/// The pose that a save gives a collider, if that is its entity's but for rounding. Otherwise the entity's.
Pose saved_pose_if_near(const Pose& saved, const Pose& of_entity);

inline Vec3 clamp_length(const Vec3& vector, double longest) {
    const double length = glm::length(vector);
    return length > longest ? vector * (longest / length) : vector;
}

} // namespace cairn
