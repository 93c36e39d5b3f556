#include "constraints.hpp"

#include <Jolt/Physics/Body/Body.h>
#include <Jolt/Physics/Constraints/DistanceConstraint.h>
#include <Jolt/Physics/Constraints/FixedConstraint.h>
#include <Jolt/Physics/Constraints/HingeConstraint.h>
#include <Jolt/Physics/Constraints/PointConstraint.h>
#include <Jolt/Physics/Constraints/SliderConstraint.h>
#include <Jolt/Physics/Constraints/SwingTwistConstraint.h>

namespace cairn {
namespace {

using SubType = JPH::EConstraintSubType;

constexpr double unlimited = std::numeric_limits<float>::max();

/// An end as Jolt takes it: from the centre of mass.
struct Frame {
    explicit Frame(const JointEnd& end)
        : point(to_jolt(end.position) - end.body.GetShape()->GetCenterOfMass()),
          axis(to_jolt(end.rotation * Vec3(0, 0, -1))), normal(to_jolt(end.rotation * Vec3(1, 0, 0))) {}

    JPH::Vec3 point;
    JPH::Vec3 axis;
    JPH::Vec3 normal;
};

/// `members` are the settings' point, axis and normal for the first body and then for the second; or just two points.
template <class Settings, class... Members>
JPH::Ref<JPH::TwoBodyConstraint> make(const JointEnd& own, const JointEnd& other, Members Settings::*... members) {
    const Frame first(other);
    const Frame second(own);
    Settings settings;
    if constexpr (sizeof...(members) == 2) {
        std::tie(settings.*members...) = std::tie(first.point, second.point);
    } else {
        std::tie(settings.*members...) =
            std::tie(first.point, first.axis, first.normal, second.point, second.axis, second.normal);
    }
    settings.mSpace = JPH::EConstraintSpace::LocalToBodyCOM;
    // With the ten and two that suit contacts, a chain of a dozen links stretches visibly.
    settings.mNumVelocityStepsOverride = 24;
    settings.mNumPositionStepsOverride = 8;
    return settings.Create(other.body, own.body);
}

float narrow(double number) {
    return static_cast<float>(number);
}

JPH::SpringSettings spring_of(const Joint& joint) {
    return {JPH::ESpringMode::FrequencyAndDamping, narrow(joint.spring_frequency.value_or(0)),
            narrow(joint.spring_damping)};
}

JPH::MotorSettings motor_of(const Joint& joint) {
    constexpr float servo_hertz = 4;
    const float strength = narrow(joint.motor_strength.value_or(unlimited));
    return {servo_hertz, 1, strength, strength};
}

JPH::EMotorState motor_state_of(const Joint& joint) {
    if (joint.motor_target) {
        return JPH::EMotorState::Position;
    }
    return joint.motor_speed ? JPH::EMotorState::Velocity : JPH::EMotorState::Off;
}

glm::vec2 turning_limits_of(const Joint& joint) {
    return glm::radians(joint.limits_degrees.value_or(Vec2(-180, 180)));
}

void tune(JPH::HingeConstraint& hinge, const Joint& joint) {
    hinge.SetLimits(turning_limits_of(joint).x, turning_limits_of(joint).y);
    hinge.SetLimitsSpringSettings(spring_of(joint));
    hinge.SetMaxFrictionTorque(narrow(joint.friction.value_or(0)));
    hinge.GetMotorSettings() = motor_of(joint);
    hinge.SetMotorState(motor_state_of(joint));
    hinge.SetTargetAngularVelocity(narrow(joint.motor_speed.value_or(0)));
    hinge.SetTargetAngle(narrow(joint.motor_target.value_or(0)));
}

void tune(JPH::SliderConstraint& slider, const Joint& joint) {
    const glm::vec2 limits = joint.limits.value_or(Vec2(-unlimited, unlimited));
    slider.SetLimits(limits.x, limits.y);
    slider.SetLimitsSpringSettings(spring_of(joint));
    slider.SetMaxFrictionForce(narrow(joint.friction.value_or(0)));
    slider.GetMotorSettings() = motor_of(joint);
    slider.SetMotorState(motor_state_of(joint));
    slider.SetTargetVelocity(narrow(joint.motor_speed.value_or(0)));
    slider.SetTargetPosition(narrow(joint.motor_target.value_or(0)));
}

void tune(JPH::DistanceConstraint& rod, const Joint& joint) {
    const glm::vec2 limits = joint.limits.value_or(Vec2(joint.rest.value_or(JointRest()).length));
    rod.SetDistance(limits.x, limits.y);
    rod.SetLimitsSpringSettings(spring_of(joint));
}

void tune(JPH::SwingTwistConstraint& cone, const Joint& joint) {
    const float swing = narrow(glm::radians(joint.swing_degrees.value_or(45)));
    cone.SetNormalHalfConeAngle(swing);
    cone.SetPlaneHalfConeAngle(swing);
    cone.SetTwistMinAngle(turning_limits_of(joint).x);
    cone.SetTwistMaxAngle(turning_limits_of(joint).y);
    cone.SetMaxFrictionTorque(narrow(joint.friction.value_or(0)));
}

double length_of(const JPH::Vector<2>& across, float along) {
    return glm::length(Vec3(across[0], across[1], along));
}

} // namespace

JPH::Ref<JPH::TwoBodyConstraint> make_constraint(JointType type, const JointEnd& own, const JointEnd& other) {
    using Fixed = JPH::FixedConstraintSettings;
    using Hinge = JPH::HingeConstraintSettings;
    using Slider = JPH::SliderConstraintSettings;
    using Ball = JPH::PointConstraintSettings;
    using Rod = JPH::DistanceConstraintSettings;
    using Cone = JPH::SwingTwistConstraintSettings;
    switch (type) {
    case JointType::fixed:
        return make(own, other, &Fixed::mPoint1, &Fixed::mAxisX1, &Fixed::mAxisY1, &Fixed::mPoint2, &Fixed::mAxisX2,
                    &Fixed::mAxisY2);
    case JointType::hinge:
        return make(own, other, &Hinge::mPoint1, &Hinge::mHingeAxis1, &Hinge::mNormalAxis1, &Hinge::mPoint2,
                    &Hinge::mHingeAxis2, &Hinge::mNormalAxis2);
    case JointType::slider:
        return make(own, other, &Slider::mPoint1, &Slider::mSliderAxis1, &Slider::mNormalAxis1, &Slider::mPoint2,
                    &Slider::mSliderAxis2, &Slider::mNormalAxis2);
    case JointType::ball:
        return make(own, other, &Ball::mPoint1, &Ball::mPoint2);
    case JointType::distance:
        return make(own, other, &Rod::mPoint1, &Rod::mPoint2);
    case JointType::cone:
        break;
    }
    return make(own, other, &Cone::mPosition1, &Cone::mTwistAxis1, &Cone::mPlaneAxis1, &Cone::mPosition2,
                &Cone::mTwistAxis2, &Cone::mPlaneAxis2);
}

void tune_constraint(JPH::TwoBodyConstraint& constraint, const Joint& joint) {
    switch (constraint.GetSubType()) {
    case SubType::Hinge:
        tune(static_cast<JPH::HingeConstraint&>(constraint), joint);
        break;
    case SubType::Slider:
        tune(static_cast<JPH::SliderConstraint&>(constraint), joint);
        break;
    case SubType::Distance:
        tune(static_cast<JPH::DistanceConstraint&>(constraint), joint);
        break;
    case SubType::SwingTwist:
        tune(static_cast<JPH::SwingTwistConstraint&>(constraint), joint);
        break;
    default:
        break;
    }
}

JointImpulses impulses_of(const JPH::TwoBodyConstraint& constraint) {
    switch (constraint.GetSubType()) {
    case SubType::Fixed: {
        const auto& fixed = static_cast<const JPH::FixedConstraint&>(constraint);
        return {fixed.GetTotalLambdaPosition().Length(), fixed.GetTotalLambdaRotation().Length()};
    }
    case SubType::Hinge: {
        const auto& hinge = static_cast<const JPH::HingeConstraint&>(constraint);
        return {hinge.GetTotalLambdaPosition().Length(),
                length_of(hinge.GetTotalLambdaRotation(), hinge.GetTotalLambdaRotationLimits())};
    }
    case SubType::Slider: {
        const auto& slider = static_cast<const JPH::SliderConstraint&>(constraint);
        return {length_of(slider.GetTotalLambdaPosition(), slider.GetTotalLambdaPositionLimits()),
                slider.GetTotalLambdaRotation().Length()};
    }
    case SubType::Point:
        return {static_cast<const JPH::PointConstraint&>(constraint).GetTotalLambdaPosition().Length()};
    case SubType::Distance:
        return {std::abs(static_cast<const JPH::DistanceConstraint&>(constraint).GetTotalLambdaPosition())};
    default: {
        const auto& cone = static_cast<const JPH::SwingTwistConstraint&>(constraint);
        return {
            cone.GetTotalLambdaPosition().Length(),
            glm::length(Vec3(cone.GetTotalLambdaTwist(), cone.GetTotalLambdaSwingY(), cone.GetTotalLambdaSwingZ()))};
    }
    }
}

double angle_of(const JPH::TwoBodyConstraint& constraint) {
    if (constraint.GetSubType() == SubType::SwingTwist) {
        const auto& cone = static_cast<const JPH::SwingTwistConstraint&>(constraint);
        return cone.GetRotationInConstraintSpace().GetRotationAngle(JPH::Vec3::sAxisX());
    }
    const bool is_hinge = constraint.GetSubType() == SubType::Hinge;
    return is_hinge ? static_cast<const JPH::HingeConstraint&>(constraint).GetCurrentAngle() : 0;
}

double distance_of(const JPH::TwoBodyConstraint& constraint) {
    if (constraint.GetSubType() == SubType::Slider) {
        return static_cast<const JPH::SliderConstraint&>(constraint).GetCurrentPosition();
    }
    const auto [other, own] = anchors_of(constraint);
    return glm::distance(other, own);
}

std::array<Vec3, 2> anchors_of(const JPH::TwoBodyConstraint& constraint) {
    const auto anchor = [](const JPH::Body* body, JPH::Mat44Arg frame) {
        return from_jolt(body->GetCenterOfMassTransform() * frame.GetTranslation());
    };
    return {anchor(constraint.GetBody1(), constraint.GetConstraintToBody1Matrix()),
            anchor(constraint.GetBody2(), constraint.GetConstraintToBody2Matrix())};
}

} // namespace cairn
