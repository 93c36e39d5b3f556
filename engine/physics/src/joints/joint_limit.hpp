#pragma once

#include "jolt/jolt.hpp"

#include <Jolt/Physics/Body/Body.h>

#include <array>
#include <optional>

namespace cairn {

/// One degree of freedom between two bodies, such as a hinge's angle, with its Jacobian. Its rate of change is:
///
///     dot(linear, v2 - v1) + dot(angular[1], w2) - dot(angular[0], w1)
struct JointCoordinate {
    double value = 0;
    Vec3 linear{0};
    std::array<Vec3, 2> angular{Vec3(0), Vec3(0)};
    /// The change in each body's angular velocity, and in the coordinate's rate, for a unit impulse.
    std::array<Vec3, 2> spin{Vec3(0), Vec3(0)};
    double inverse_mass = 0;
};

/// The coordinate for how far a point of the second body has moved along a direction of the first.
JointCoordinate linear_coordinate(const JPH::Body& first, const JPH::Body& second, const Vec3& point,
                                  const Vec3& direction, double value);

/// The coordinate for how far the second body has rotated, where the two are pinned at `anchors`. An impulse includes
/// the reaction at the anchors, so that it stops a weight on a long arm at once, and not only the weight's own spin.
JointCoordinate angular_coordinate(const JPH::Body& first, const JPH::Body& second, const std::array<Vec3, 2>& anchors,
                                   const Vec3& axis, double value);

/// Limits a coordinate to a range, as one row of Jolt's solver. A hard limit is speculative (it looks one step ahead),
/// so no speed can exceed it.
class JointLimit {
public:
    /// Empty for no limit.
    std::optional<Vec2> range;
    /// In hertz. Zero for a hard limit.
    double spring_frequency = 0;
    double spring_damping = 0;
    /// The accumulated impulse of the last step, which warm-starts the next.
    double total_impulse = 0;
    /// `JointCoordinate::linear` of the last step.
    Vec3 direction{0};

    double clamp(double value) const { return range ? std::clamp(value, range->x, range->y) : value; }
    Vec3 linear_impulse() const { return direction * total_impulse; }

    /// The coordinate may change by at most `max_change` in the step.
    void prepare(const JointCoordinate& coordinate, double dt, double max_change);
    void warm_start(JPH::Body& first, JPH::Body& second, double ratio);
    // These return whether they changed a body.
    bool solve_velocity(JPH::Body& first, JPH::Body& second);
    bool solve_position(JPH::Body& first, JPH::Body& second, const JointCoordinate& current, double baumgarte) const;

private:
    void apply(JPH::Body& first, JPH::Body& second, double impulse) const;

    JointCoordinate coordinate_;
    /// The least and greatest rate that the step allows.
    Vec2 rates_{0};
    /// For a spring: how far the rate may exceed `rates_` for each unit of impulse.
    double softness_ = 0;
};

} // namespace cairn
