#pragma once

#include "jolt/jolt.hpp"

#include <Jolt/Physics/Body/Body.h>

#include <array>
#include <optional>

namespace cairn {

/// One degree of freedom between two bodies, such as a hinge's angle.
struct JointCoordinate {
    double value = 0;
    /// Whether it is the second body's rotation about `axis`, or the travel of its anchor along it.
    bool is_angular = false;
    JPH::Vec3 axis = JPH::Vec3::sZero();
    /// From each body's centre of mass to its anchor.
    std::array<JPH::Vec3, 2> arms{JPH::Vec3::sZero(), JPH::Vec3::sZero()};
};

/// How a coordinate and the bodies' velocities affect each other. Its rate of change is:
///
///     dot(linear, v2 - v1) + dot(angular[1], w2) - dot(angular[0], w1)
///
/// An angular impulse includes the reaction at the anchors, so that it stops a weight on a long arm at once, and not
/// only the weight's own spin.
struct JointJacobian {
    JointJacobian(const JPH::Body& first, const JPH::Body& second, const JointCoordinate& coordinate);

    JPH::Vec3 linear;
    std::array<JPH::Vec3, 2> angular;
    /// The change in each body's angular velocity, and in the coordinate's rate, for a unit impulse.
    std::array<JPH::Vec3, 2> spin;
    double inverse_mass = 0;
};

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
    /// `JointJacobian::linear` of the last step.
    Vec3 direction{0};

    double clamp(double value) const { return range ? std::clamp(value, range->x, range->y) : value; }
    Vec3 linear_impulse() const { return direction * total_impulse; }

    /// The coordinate may change by at most `max_change` in the step.
    void prepare(const JPH::Body& first, const JPH::Body& second, const JointCoordinate& coordinate, double dt,
                 double max_change);
    void warm_start(JPH::Body& first, JPH::Body& second, double ratio);
    // These return whether they changed a body.
    bool solve_velocity(JPH::Body& first, JPH::Body& second);
    bool solve_position(JPH::Body& first, JPH::Body& second, const JointCoordinate& current, double baumgarte) const;

private:
    void engage(const JPH::Body& first, const JPH::Body& second);
    void apply(JPH::Body& first, JPH::Body& second, double impulse) const;

    JointCoordinate coordinate_;
    /// Most angles come nowhere near their limits in a step, so this is computed only once one does.
    std::optional<JointJacobian> jacobian_;
    /// The least and greatest rate that the step allows.
    Vec2 rates_{0};
    /// For a spring: how far the rate may exceed `rates_` for each unit of impulse.
    double softness_ = 0;
};

} // namespace cairn
