#pragma once

#include "joint_limit.hpp"
#include "jolt/state_streams.hpp"

#include <cairn/physics/joint.hpp>
#include <cairn/schema/archive.hpp>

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

/// What a constraint carries from one step to the next.
struct JointSolverState {
    /// As the wrapped constraint's `SaveState` writes it: whether it is enabled, then impulses and motor settings of
    /// four bytes each. A cone has the most, 18.
    std::array<char, 81> inner{};
    /// Of the main limit, then of the swing limit.
    std::array<double, 2> limit_impulses{};
    std::array<Vec3, 2> limit_directions{Vec3(0), Vec3(0)};
    std::optional<double> angle;

    void serialize(Archive& archive) { archive(inner, limit_impulses, limit_directions, angle); }
    /// Whether one from a save is safe to solve from.
    bool is_plausible(double max_impulse) const;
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

    JointSolverState solver_state(StateWriter& writer) const;
    /// Call `apply_settings` next.
    void set_solver_state(const JointSolverState& state);
    /// Makes the next step that solves the constraint call `notify`, from any thread.
    void notify_of_next_step(std::function<void()> notify) { on_next_step_ = std::move(notify); }

    JointImpulses impulses() const;
    /// Rotation about the axis, in radians. Zero unless the joint is a hinge or a cone.
    double angle() const;
    /// A slider's travel, or for other types the distance between the anchors.
    double distance() const;
    /// From the `JoltOrigin`: the anchor of `other`, then that of `own`.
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

private:
    template <class Inner>
    Inner& inner() const {
        return static_cast<Inner&>(*inner_);
    }

    bool is_angular() const { return type_ == JointType::hinge || type_ == JointType::cone; }
    /// From -pi to pi.
    double wrapped_angle() const;
    /// In world space: the axis of `other`, then that of `own`.
    std::array<JPH::Vec3, 2> axes() const;
    /// The same for the way from each centre of mass to its anchor.
    std::array<JPH::Vec3, 2> arms() const;
    /// The rotation about the axis (hinge, cone), the travel along it (slider), or the length (distance).
    double main_value() const;
    JointCoordinate main_coordinate(double value) const;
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
    bool has_new_impulses_ = false;
    std::function<void()> on_next_step_;
};

} // namespace cairn
