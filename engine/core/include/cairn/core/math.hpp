#pragma once

#include <glm/geometric.hpp>
#include <glm/gtc/quaternion.hpp>
#include <glm/mat4x3.hpp>
#include <glm/mat4x4.hpp>
#include <glm/vec2.hpp>

namespace cairn {

// The simulation works in doubles: a float 50 km from the origin cannot move at 0.1 m/s.
using Vec2 = glm::dvec2;
using Vec3 = glm::dvec3;
using Quat = glm::dquat;
using Mat3 = glm::dmat3;
/// Three axes and an origin, as columns.
using Affine = glm::dmat4x3;

inline constexpr Quat no_rotation{1, 0, 0, 0};

/// Scaled first, then rotated, then moved.
struct Pose {
    Vec3 position{0};
    Quat rotation = no_rotation;
    Vec3 scale{1};

    bool operator==(const Pose&) const = default;
};

/// Linear light, with straight alpha.
struct Color {
    double r = 1;
    double g = 1;
    double b = 1;
    double a = 1;
};

inline Affine to_affine(const Pose& pose) {
    const Mat3 axes = glm::mat3_cast(pose.rotation);
    return {axes[0] * pose.scale.x, axes[1] * pose.scale.y, axes[2] * pose.scale.z, pose.position};
}

inline Vec3 transform_point(const Affine& transform, const Vec3& point) {
    return Mat3(transform) * point + transform[3];
}

/// `inner` first, then `outer`.
inline Affine compose(const Affine& outer, const Affine& inner) {
    const Mat3 axes(outer);
    return {axes * inner[0], axes * inner[1], axes * inner[2], axes * inner[3] + outer[3]};
}

/// Whether the axes are at right angles to each other, as those of a single `Pose` are. If not, they are sheared.
bool has_orthogonal_axes(const Mat3& axes);

/// The rotation that turns -Z to `direction` and keeps +Y as near to `up` as it can. Neither may be zero.
Quat look_rotation(const Vec3& direction, const Vec3& up = {0, 1, 0});

/// Roll about Z, then pitch about X, then yaw about Y, in radians, as `{pitch, yaw, roll}`.
Quat euler_rotation(const Vec3& angles);

double srgb_to_linear(double encoded);
double linear_to_srgb(double linear);

} // namespace cairn
