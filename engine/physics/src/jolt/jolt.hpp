#pragma once

// Jolt.h must come before any other of Jolt's headers, so files include this one first.
#include <Jolt/Jolt.h>

#include <cairn/core/entity.hpp>
#include <cairn/core/math.hpp>

#include <bit>

namespace cairn {

inline JPH::Vec3 to_jolt(const Vec3& vector) {
    return {static_cast<float>(vector.x), static_cast<float>(vector.y), static_cast<float>(vector.z)};
}

inline JPH::Quat to_jolt(const Quat& rotation) {
    return {static_cast<float>(rotation.x), static_cast<float>(rotation.y), static_cast<float>(rotation.z),
            static_cast<float>(rotation.w)};
}

inline Vec3 from_jolt(JPH::Vec3Arg vector) {
    return {vector.GetX(), vector.GetY(), vector.GetZ()};
}

inline Quat from_jolt(JPH::QuatArg rotation) {
    return glm::normalize(Quat::wxyz(rotation.GetW(), rotation.GetX(), rotation.GetY(), rotation.GetZ()));
}

/// In world space. Zero unless the body is dynamic.
Mat3 inverse_inertia_of(const auto& jolt_body) {
    if (!jolt_body.IsDynamic()) {
        return {0};
    }
    const JPH::Mat44 inverse = jolt_body.GetInverseInertia();
    return {from_jolt(inverse.GetAxisX()), from_jolt(inverse.GetAxisY()), from_jolt(inverse.GetAxisZ())};
}

/// A Jolt body's user data is its entity.
inline Entity entity_of(const auto& jolt_body) {
    return std::bit_cast<Entity>(jolt_body.GetUserData());
}

} // namespace cairn
