#pragma once

#include <cairn/world/world.hpp>

namespace cairn {

/// Where a collider on the entity stands. It fails for an entity that is sheared or absurdly far away.
Result<Pose> collider_pose(World& world, Entity entity);

/// Changes whenever the entity or an ancestor jumps.
std::uint32_t jumps_above(const World& world, Entity entity);

/// Whether a collider made at one scale will do for the other.
inline bool same_scale(const Vec3& a, const Vec3& b) {
    return glm::all(glm::lessThanEqual(glm::abs(a - b), 1e-6 * glm::abs(a)));
}

inline Vec3 limited(const Vec3& vector, double longest) {
    const double length = glm::length(vector);
    return length > longest ? vector * (longest / length) : vector;
}

} // namespace cairn
