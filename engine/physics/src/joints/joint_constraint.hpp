#pragma once

#include "joint_limit.hpp"

#include <cairn/physics/joint.hpp>

#include <Jolt/Physics/Constraints/TwoBodyConstraint.h>

namespace cairn {

/// One end of a joint.
struct JointEnd {
    JPH::Body& body;
    /// Relative to the body's origin and axes, in metres.
    Vec3 position{0};
    Quat rotation = no_rotation;
};

/// The impulses that a constraint applied in the last step to hold its ends together, excluding motor and friction.
struct JointImpulses {
    double linear = 0;
    double angular = 0;
};

/// Wraps one of Jolt's constraints and replaces its limits with `JointLimit`. Angles and distances are those of `own`
/// relative to `other`.
///
/// Jolt's limits act only after they are exceeded, and know an angle only modulo whole turns, so a fast door swings
/// through a limit near 180 degrees.
class JointConstraint final : public JPH::TwoBodyConstraint {
public:
    /// Call `apply_settings` next. Of the angles that match the bodies' poses, the one nearest `last_angle` is used.
    JointConstraint(JointType type, const JointEnd& own, const JointEnd& other, std::optional<double> last_angle);

    /// Sets everything that can change without recreating the constraint: limits, spring, friction and motor.
    void apply_settings(const Joint& joint);

    JointImpulses impulses() const;
    /// Rotation about the axis, in radians. Zero unless the joint is a hinge or a cone.
    double angle() const;
    /// A slider's travel, or for other types the distance between the anchors.
    double distance() const;
    /// In world space: the anchor of `other`, then that of `own`.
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

    bool is_angular() const { return type_ == JointType::hinge || type_ == JointType::cone; }
    /// From -pi to pi.
    double wrapped_angle() const;
    /// In world space: the axis of `other`, then that of `own`.
    std::array<Vec3, 2> axes() const;
    /// The rotation about the axis (hinge, cone), the travel along it (slider), or the length (distance).
    JointCoordinate main_coordinate() const;
    JointCoordinate swing_coordinate() const;

    JointType type_;
    JPH::Ref<JPH::TwoBodyConstraint> inner_;
    /// In each body's local space.
    std::array<JPH::Vec3, 2> local_axes_;
    JointLimit main_limit_;
    JointLimit swing_limit_;
    std::optional<double> motor_angle_;
    /// The angle after the last step, including whole turns.
    std::optional<double> last_angle_;
};

} // namespace cairn
