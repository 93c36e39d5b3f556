#pragma once

#include "jolt.hpp"

#include <cairn/physics/joint.hpp>

#include <Jolt/Physics/Constraints/TwoBodyConstraint.h>

namespace cairn {

/// One end of a joint.
struct JointEnd {
    JPH::Body& body;
    /// From the body's origin, along its axes, in metres.
    Vec3 position{0};
    Quat rotation = no_rotation;
};

/// Angles and distances are those of `own` as seen from `other`. `tune_constraint` must follow.
JPH::Ref<JPH::TwoBodyConstraint> make_constraint(JointType type, const JointEnd& own, const JointEnd& other);

/// Sets all that can change without fastening the joint anew: limits, spring, friction and motor.
void tune_constraint(JPH::TwoBodyConstraint& constraint, const Joint& joint);

/// What a constraint did in the last step to hold its ends together, apart from its motor and friction.
struct JointImpulses {
    double linear = 0;
    double angular = 0;
};

JointImpulses impulses_of(const JPH::TwoBodyConstraint& constraint);

/// In radians about the axis. Zero if it is no hinge or cone.
double angle_of(const JPH::TwoBodyConstraint& constraint);

/// A slider's travel, or else how far apart the anchors are.
double distance_of(const JPH::TwoBodyConstraint& constraint);

/// In the world: the other end's anchor, and then its own.
std::array<Vec3, 2> anchors_of(const JPH::TwoBodyConstraint& constraint);

} // namespace cairn
