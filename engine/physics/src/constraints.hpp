#pragma once

#include "limits.hpp"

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

/// What a constraint did in the last step to hold its ends together, apart from its motor and friction.
struct JointImpulses {
    double linear = 0;
    double angular = 0;
};

/// One of Jolt's constraints, with Cairn's limits in place of its own. Angles and distances are those of `own` as seen
/// from `other`.
///
/// Jolt's limits act only once they have been passed, and know an angle only up to whole turns, so a quick door swings
/// through a stop near 180 degrees.
class JointConstraint final : public JPH::TwoBodyConstraint {
public:
    /// `tune` must follow. Of the angles that the bodies' poses allow, it starts from the one nearest to `last_angle`.
    JointConstraint(JointType type, const JointEnd& own, const JointEnd& other, std::optional<double> last_angle);

    /// Sets all that can change without fastening the joint anew: limits, spring, friction and motor.
    void tune(const Joint& joint);

    JointImpulses impulses() const;
    /// In radians about the axis. Zero if it is no hinge or cone.
    double angle() const;
    /// A slider's travel, or else how far apart the anchors are.
    double distance() const;
    /// In the world: the other end's anchor, and then its own.
    std::array<Vec3, 2> anchors() const;

    JPH::EConstraintSubType GetSubType() const override { return JPH::EConstraintSubType::User1; }
    JPH::Mat44 GetConstraintToBody1Matrix() const override { return inner_->GetConstraintToBody1Matrix(); }
    JPH::Mat44 GetConstraintToBody2Matrix() const override { return inner_->GetConstraintToBody2Matrix(); }
    JPH::Ref<JPH::ConstraintSettings> GetConstraintSettings() const override { return inner_->GetConstraintSettings(); }
    void NotifyShapeChanged(const JPH::BodyID& body, JPH::Vec3Arg shift) override;
    void ResetWarmStart() override;
    void SetupVelocityConstraint(float dt) override;
    void WarmStartVelocityConstraint(float ratio) override;
    bool SolveVelocityConstraint(float dt) override;
    bool SolvePositionConstraint(float dt, float baumgarte) override;
    void SaveState(JPH::StateRecorder& state) const override;
    void RestoreState(JPH::StateRecorder& state) override;

private:
    template <class Inner>
    Inner& inner() const {
        return static_cast<Inner&>(*inner_);
    }

    bool turns() const { return type_ == JointType::hinge || type_ == JointType::cone; }
    /// From -pi to pi.
    double wrapped_angle() const;
    /// In the world: the other end's axis, and then its own.
    std::array<Vec3, 2> axes() const;
    /// The turn about the axis, the travel along it, or the length.
    Coordinate main_coordinate() const;
    Coordinate swing_coordinate() const;

    JointType type_;
    JPH::Ref<JPH::TwoBodyConstraint> inner_;
    /// In each body's own space.
    std::array<JPH::Vec3, 2> local_axes_;
    Limit main_limit_;
    Limit swing_limit_;
    std::optional<double> motor_angle_;
    /// As the last step left it, with any whole turns.
    std::optional<double> last_angle_;
};

} // namespace cairn
