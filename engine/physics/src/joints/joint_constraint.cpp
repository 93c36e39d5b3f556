#include "joint_constraint.hpp"

#include "jolt/contact_cache.hpp"

#include <Jolt/Physics/Body/Body.h>
#include <Jolt/Physics/Constraints/DistanceConstraint.h>
#include <Jolt/Physics/Constraints/FixedConstraint.h>
#include <Jolt/Physics/Constraints/HingeConstraint.h>
#include <Jolt/Physics/Constraints/PointConstraint.h>
#include <Jolt/Physics/Constraints/SliderConstraint.h>
#include <Jolt/Physics/Constraints/SwingTwistConstraint.h>

#include <numbers>

namespace cairn {
namespace {

constexpr double full_turn = 2 * std::numbers::pi;
constexpr double unlimited = std::numeric_limits<float>::max();

/// A joint end in the form that Jolt takes: relative to the body's centre of mass.
struct LocalFrame {
    explicit LocalFrame(const JointEnd& end)
        : point(to_jolt(end.position) - end.body.GetShape()->GetCenterOfMass()),
          axis(to_jolt(end.rotation * Vec3(0, 0, -1))), normal(to_jolt(end.rotation * Vec3(1, 0, 0))) {}

    JPH::Vec3 point;
    JPH::Vec3 axis;
    JPH::Vec3 normal;
};

/// `members` are the settings' point, axis and normal for the first body and then for the second; or just two points.
template <class Settings, class... Members>
JPH::Ref<JPH::TwoBodyConstraint> create_from_frames(const JointEnd& own, const JointEnd& other,
                                                    Members Settings::*... members) {
    const LocalFrame first(other);
    const LocalFrame second(own);
    Settings settings;
    if constexpr (sizeof...(members) == 2) {
        std::tie(settings.*members...) = std::tie(first.point, second.point);
    } else {
        std::tie(settings.*members...) =
            std::tie(first.point, first.axis, first.normal, second.point, second.axis, second.normal);
    }
    settings.mSpace = JPH::EConstraintSpace::LocalToBodyCOM;
    return settings.Create(other.body, own.body);
}

float to_float(double number) {
    return static_cast<float>(number);
}

JPH::MotorSettings motor_of(const Joint& joint) {
    const float strength = to_float(joint.motor_strength.value_or(unlimited));
    return {to_float(joint.motor_frequency), 1, strength, strength};
}

JPH::EMotorState motor_state_of(const Joint& joint) {
    if (joint.motor_target) {
        return JPH::EMotorState::Position;
    }
    return joint.motor_speed ? JPH::EMotorState::Velocity : JPH::EMotorState::Off;
}

JPH::Ref<JPH::TwoBodyConstraint> make_constraint(JointType type, const JointEnd& own, const JointEnd& other) {
    using Fixed = JPH::FixedConstraintSettings;
    using Hinge = JPH::HingeConstraintSettings;
    using Slider = JPH::SliderConstraintSettings;
    using Ball = JPH::PointConstraintSettings;
    using Distance = JPH::DistanceConstraintSettings;
    using Cone = JPH::SwingTwistConstraintSettings;
    switch (type) {
    case JointType::fixed:
        return create_from_frames(own, other, &Fixed::mPoint1, &Fixed::mAxisX1, &Fixed::mAxisY1, &Fixed::mPoint2,
                                  &Fixed::mAxisX2, &Fixed::mAxisY2);
    case JointType::hinge:
        return create_from_frames(own, other, &Hinge::mPoint1, &Hinge::mHingeAxis1, &Hinge::mNormalAxis1,
                                  &Hinge::mPoint2, &Hinge::mHingeAxis2, &Hinge::mNormalAxis2);
    case JointType::slider:
        return create_from_frames(own, other, &Slider::mPoint1, &Slider::mSliderAxis1, &Slider::mNormalAxis1,
                                  &Slider::mPoint2, &Slider::mSliderAxis2, &Slider::mNormalAxis2);
    case JointType::ball:
        return create_from_frames(own, other, &Ball::mPoint1, &Ball::mPoint2);
    case JointType::distance:
        return create_from_frames(own, other, &Distance::mPoint1, &Distance::mPoint2);
    case JointType::cone:
        break;
    }
    return create_from_frames(own, other, &Cone::mPosition1, &Cone::mTwistAxis1, &Cone::mPlaneAxis1, &Cone::mPosition2,
                              &Cone::mTwistAxis2, &Cone::mPlaneAxis2);
}

double length_of(const JPH::Vector<2>& across) {
    return glm::length(Vec2(across[0], across[1]));
}

/// The angle that differs from `angle` by whole turns and is nearest to `near`.
double unwrap_angle(double angle, double near) {
    const double change = angle - near;
    return near + (std::abs(change) < std::numbers::pi ? change : std::remainder(change, full_turn));
}

} // namespace

JointConstraint::JointConstraint(JointType type, const JointEnd& own, const JointEnd& other,
                                 std::optional<double> last_angle)
    : TwoBodyConstraint(other.body, own.body, JPH::PointConstraintSettings()), type_(type),
      inner_(make_constraint(type, own, other)), local_axes_{LocalFrame(other).axis, LocalFrame(own).axis},
      last_angle_(last_angle) {}

void JointConstraint::apply_settings(const Joint& joint) {
    const float friction = to_float(joint.friction.value_or(0));
    const std::optional<Vec2> degrees = joint.limits_degrees;
    main_limit_.range = degrees ? std::optional(glm::radians(*degrees)) : joint.limits;
    main_limit_.spring_frequency = joint.spring_frequency.value_or(0);
    main_limit_.spring_damping = joint.spring_damping;

    if (type_ == JointType::hinge) {
        auto& hinge = inner<JPH::HingeConstraint>();
        hinge.SetMaxFrictionTorque(friction);
        hinge.GetMotorSettings() = motor_of(joint);
        hinge.SetMotorState(motor_state_of(joint));
        hinge.SetTargetAngularVelocity(to_float(joint.motor_speed.value_or(0)));
        motor_angle_ = joint.motor_target.transform([&](double target) { return main_limit_.clamp(target); });
    } else if (type_ == JointType::slider) {
        auto& slider = inner<JPH::SliderConstraint>();
        slider.SetMaxFrictionForce(friction);
        slider.GetMotorSettings() = motor_of(joint);
        slider.SetMotorState(motor_state_of(joint));
        slider.SetTargetVelocity(to_float(joint.motor_speed.value_or(0)));
        slider.SetTargetPosition(to_float(main_limit_.clamp(joint.motor_target.value_or(0))));
    } else if (type_ == JointType::distance) {
        inner<JPH::DistanceConstraint>().SetDistance(0, unlimited);
        main_limit_.range = joint.limits.value_or(Vec2(joint.rest.value_or(JointRest()).length));
    } else if (type_ == JointType::cone) {
        const double swing = glm::radians(joint.swing_degrees.value_or(45));
        swing_limit_.range = swing < std::numbers::pi ? std::optional(Vec2(-full_turn, swing)) : std::nullopt;
        auto& cone = inner<JPH::SwingTwistConstraint>();
        // Jolt's cone limit stays on too: at zero swing there is no swing direction for `JointLimit` to predict along.
        cone.SetNormalHalfConeAngle(to_float(swing));
        cone.SetPlaneHalfConeAngle(to_float(swing));
        cone.SetTwistMinAngle(-JPH::JPH_PI);
        cone.SetTwistMaxAngle(JPH::JPH_PI);
        cone.SetMaxFrictionTorque(friction);
        const JPH::EMotorState state = joint.motor_rotation ? JPH::EMotorState::Position : JPH::EMotorState::Off;
        cone.GetSwingMotorSettings() = cone.GetTwistMotorSettings() = motor_of(joint);
        cone.SetSwingMotorState(state);
        cone.SetTwistMotorState(state);
        if (joint.motor_rotation) {
            cone.SetTargetOrientationBS(to_jolt(*joint.motor_rotation));
        }
    }
}

JointImpulses JointConstraint::impulses() const {
    Vec3 pivot = main_limit_.linear_impulse() + swing_limit_.linear_impulse();
    const double at_limit = main_limit_.total_impulse;
    switch (type_) {
    case JointType::fixed: {
        const auto& fixed = inner<JPH::FixedConstraint>();
        return {fixed.GetTotalLambdaPosition().Length(), fixed.GetTotalLambdaRotation().Length()};
    }
    case JointType::hinge: {
        const auto& hinge = inner<JPH::HingeConstraint>();
        pivot += from_jolt(hinge.GetTotalLambdaPosition());
        return {glm::length(pivot), glm::length(Vec2(length_of(hinge.GetTotalLambdaRotation()), at_limit))};
    }
    case JointType::slider: {
        const auto& slider = inner<JPH::SliderConstraint>();
        return {glm::length(Vec2(length_of(slider.GetTotalLambdaPosition()), at_limit)),
                slider.GetTotalLambdaRotation().Length()};
    }
    case JointType::ball:
        return {inner<JPH::PointConstraint>().GetTotalLambdaPosition().Length()};
    case JointType::distance:
        return {std::abs(at_limit)};
    case JointType::cone:
        break;
    }
    const auto& cone = inner<JPH::SwingTwistConstraint>();
    pivot += from_jolt(cone.GetTotalLambdaPosition());
    const double swing = glm::length(Vec2(cone.GetTotalLambdaSwingY(), cone.GetTotalLambdaSwingZ()));
    return {glm::length(pivot), glm::length(Vec2(at_limit, swing + std::abs(swing_limit_.total_impulse)))};
}

double JointConstraint::wrapped_angle() const {
    if (type_ == JointType::cone) {
        return inner<JPH::SwingTwistConstraint>().GetRotationInConstraintSpace().GetRotationAngle(JPH::Vec3::sAxisX());
    }
    return type_ == JointType::hinge ? inner<JPH::HingeConstraint>().GetCurrentAngle() : 0;
}

double JointConstraint::angle() const {
    const double wrapped = wrapped_angle();
    if (!is_angular() || !main_limit_.range) {
        return wrapped;
    }
    // Only a teleport rotates a body between two steps, and it does not say which way round the body went.
    const double synced = unwrap_angle(wrapped, last_angle_.value_or(0));
    const bool is_continuous = last_angle_ && std::abs(synced - *last_angle_) < 0.1;
    return is_continuous ? synced : unwrap_angle(wrapped, (main_limit_.range->x + main_limit_.range->y) / 2);
}

double JointConstraint::distance() const {
    if (type_ == JointType::slider) {
        return inner<JPH::SliderConstraint>().GetCurrentPosition();
    }
    const auto [other, own] = anchors();
    return glm::distance(other, own);
}

std::array<JPH::Vec3, 2> JointConstraint::arms() const {
    return {mBody1->GetRotation() * GetConstraintToBody1Matrix().GetTranslation(),
            mBody2->GetRotation() * GetConstraintToBody2Matrix().GetTranslation()};
}

std::array<Vec3, 2> JointConstraint::anchors() const {
    const auto [other, own] = arms();
    return {from_jolt(mBody1->GetCenterOfMassPosition()) + from_jolt(other),
            from_jolt(mBody2->GetCenterOfMassPosition()) + from_jolt(own)};
}

std::array<JPH::Vec3, 2> JointConstraint::axes() const {
    return {mBody1->GetRotation() * local_axes_[0], mBody2->GetRotation() * local_axes_[1]};
}

double JointConstraint::main_value() const {
    return is_angular() ? unwrap_angle(wrapped_angle(), last_angle_.value_or(0)) : distance();
}

JointCoordinate JointConstraint::main_coordinate(double value) const {
    const auto [other_axis, own_axis] = axes();
    if (is_angular()) {
        // The twist rate of a swing-twist decomposition. For a hinge the two axes coincide.
        return {value, true, (other_axis + own_axis) / std::max(1 + other_axis.Dot(own_axis), 1e-3F), arms()};
    }
    const auto [other, own] = anchors();
    const auto arm_of = [&](const JPH::Body* body) {
        return to_jolt(own - from_jolt(body->GetCenterOfMassPosition()));
    };
    const bool follows_anchors = type_ == JointType::distance && value > 1e-6;
    return {
        value, false, follows_anchors ? to_jolt((own - other) / value) : other_axis, {arm_of(mBody1), arm_of(mBody2)}};
}

JointCoordinate JointConstraint::swing_coordinate() const {
    const auto [other_axis, own_axis] = axes();
    const JPH::Vec3 across = other_axis.Cross(own_axis);
    const float sine = across.Length();
    return {JPH::ATan2(sine, other_axis.Dot(own_axis)), true, sine > 1e-6F ? across / sine : JPH::Vec3::sZero(),
            arms()};
}

void JointConstraint::NotifyShapeChanged(const JPH::BodyID& body, JPH::Vec3Arg shift) {
    inner_->NotifyShapeChanged(body, shift);
}

void JointConstraint::ResetWarmStart() {
    inner_->ResetWarmStart();
    main_limit_.total_impulse = swing_limit_.total_impulse = 0;
}

void JointConstraint::SetupVelocityConstraint(float dt) {
    // Less than half a turn, beyond which a rotation would be read as one in the opposite direction.
    constexpr double max_turn = 3;
    if (on_next_step_) {
        std::exchange(on_next_step_, nullptr)();
    }
    last_angle_ = angle();
    has_new_impulses_ = true;
    if (motor_angle_) {
        // Jolt's motor takes the shorter way round, even if a limit is in the way.
        const double ahead = main_limit_.range ? std::clamp(*motor_angle_ - *last_angle_, -max_turn, max_turn)
                                               : *motor_angle_ - *last_angle_;
        inner<JPH::HingeConstraint>().SetTargetAngle(to_float(std::remainder(*last_angle_ + ahead, full_turn)));
    }
    inner_->SetupVelocityConstraint(dt);
    main_limit_.prepare(*mBody1, *mBody2,
                        main_limit_.range ? main_coordinate(is_angular() ? *last_angle_ : distance())
                                          : JointCoordinate(),
                        dt, is_angular() ? max_turn : unlimited);
    swing_limit_.prepare(*mBody1, *mBody2, swing_limit_.range ? swing_coordinate() : JointCoordinate(), dt, unlimited);
}

void JointConstraint::WarmStartVelocityConstraint(float ratio) {
    inner_->WarmStartVelocityConstraint(ratio);
    main_limit_.warm_start(*mBody1, *mBody2, ratio);
    swing_limit_.warm_start(*mBody1, *mBody2, ratio);
}

bool JointConstraint::SolveVelocityConstraint(float dt) {
    const bool held = inner_->SolveVelocityConstraint(dt);
    const bool stopped = main_limit_.solve_velocity(*mBody1, *mBody2);
    return swing_limit_.solve_velocity(*mBody1, *mBody2) || stopped || held;
}

bool JointConstraint::SolvePositionConstraint(float dt, float baumgarte) {
    // Where joints contradict each other, speeds are capped but each step would start from a larger impulse, without
    // end.
    if (std::exchange(has_new_impulses_, false)) {
        if (const auto [linear, angular] = impulses(); linear + angular > max_saved_impulse(*mBody1, *mBody2, dt) / 4) {
            ResetWarmStart();
        }
    }
    const bool moved = inner_->SolvePositionConstraint(dt, baumgarte);
    if (!main_limit_.range) {
        return moved;
    }
    const double value = main_value();
    const bool is_within = main_limit_.clamp(value) == value;
    const bool limited = !is_within && main_limit_.solve_position(*mBody1, *mBody2, main_coordinate(value), baumgarte);
    last_angle_ = value;
    return moved || limited;
}

JointSolverState JointConstraint::solver_state(StateWriter& writer) const {
    JointSolverState state{.limit_impulses = {main_limit_.total_impulse, swing_limit_.total_impulse},
                           .limit_directions = {main_limit_.direction, swing_limit_.direction},
                           .angle = last_angle_};
    inner_->SaveState(writer);
    writer.take(state.inner);
    return state;
}

void JointConstraint::set_solver_state(const JointSolverState& state) {
    StateReader reader(state.inner);
    inner_->RestoreState(reader);
    std::tie(main_limit_.total_impulse, swing_limit_.total_impulse) = state.limit_impulses;
    std::tie(main_limit_.direction, swing_limit_.direction) = state.limit_directions;
    last_angle_ = state.angle;
}

bool JointSolverState::is_plausible(double max_impulse) const {
    return inner[0] == 1 && are_floats_within({inner.data() + 1, inner.size() - 1}, max_impulse) &&
           std::abs(limit_impulses[0]) + std::abs(limit_impulses[1]) <= max_impulse &&
           glm::length(limit_directions[0]) + glm::length(limit_directions[1]) < 1e15 &&
           std::abs(angle.value_or(0)) < 1e9;
}

} // namespace cairn
