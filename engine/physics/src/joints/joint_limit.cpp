// Sequential impulses, with springs as Catto gives them ("Soft Constraints: Reinventing the Spring", GDC 2011).
#include "joint_limit.hpp"

#include <limits>
#include <numbers>

namespace cairn {
namespace {

double inverse_mass_of(const JPH::Body& body) {
    return body.IsDynamic() ? body.GetMotionProperties()->GetInverseMass() : 0;
}

Vec3 arm_to(const Vec3& point, const JPH::Body& body) {
    return point - from_jolt(body.GetCenterOfMassPosition());
}

/// The skew-symmetric matrix M for which M * x = cross(v, x).
Mat3 cross_matrix(const Vec3& v) {
    return {0, v.z, -v.y, -v.z, 0, v.x, v.y, -v.x, 0};
}

JointCoordinate with_masses(JointCoordinate coordinate, double inverse_masses,
                            const std::array<Mat3, 2>& inverse_inertias) {
    coordinate.inverse_mass = inverse_masses * glm::dot(coordinate.linear, coordinate.linear);
    for (const int end : {0, 1}) {
        coordinate.spin[end] = inverse_inertias[end] * coordinate.angular[end];
        coordinate.inverse_mass += glm::dot(coordinate.angular[end], coordinate.spin[end]);
    }
    return coordinate;
}

} // namespace

JointCoordinate linear_coordinate(const JPH::Body& first, const JPH::Body& second, const Vec3& point,
                                  const Vec3& direction, double value) {
    const std::array angular{glm::cross(arm_to(point, first), direction), glm::cross(arm_to(point, second), direction)};
    return with_masses({value, direction, angular}, inverse_mass_of(first) + inverse_mass_of(second),
                       {inverse_inertia_of(first), inverse_inertia_of(second)});
}

JointCoordinate angular_coordinate(const JPH::Body& first, const JPH::Body& second, const std::array<Vec3, 2>& anchors,
                                   const Vec3& axis, double value) {
    const double inverse_masses = inverse_mass_of(first) + inverse_mass_of(second);
    const std::array inverse_inertias{inverse_inertia_of(first), inverse_inertia_of(second)};
    const std::array arms{cross_matrix(arm_to(anchors[0], first)), cross_matrix(arm_to(anchors[1], second))};
    // The anchors' relative velocity for a unit impulse between them, and for a unit angular impulse about the axis.
    Mat3 linear_response(inverse_masses);
    Vec3 angular_response(0);
    for (const int end : {0, 1}) {
        linear_response -= arms[end] * inverse_inertias[end] * arms[end];
        angular_response -= arms[end] * (inverse_inertias[end] * axis);
    }
    const Vec3 reaction = inverse_masses > 0 ? glm::inverse(linear_response) * -angular_response : Vec3(0);
    return with_masses({value, reaction, {axis + arms[0] * reaction, axis + arms[1] * reaction}}, inverse_masses,
                       inverse_inertias);
}

void JointLimit::prepare(const JointCoordinate& coordinate, double dt, double max_change) {
    constexpr double infinity = std::numeric_limits<double>::infinity();
    coordinate_ = coordinate;
    const Vec2 room = range.value_or(Vec2(0)) - coordinate.value;
    const double excess = coordinate.value - clamp(coordinate.value);
    const bool is_slack = spring_frequency > 0 && room.x < 0 && room.y > 0;
    if (!range || is_slack || !(coordinate.inverse_mass > 0)) {
        coordinate_ = {};
        total_impulse = 0;
    } else if (spring_frequency > 0) {
        // The stiffness and the damping are each divided by the mass.
        const double omega = 2 * std::numbers::pi * spring_frequency;
        const double resistance = 2 * spring_damping * omega + dt * omega * omega;
        const double rate = -excess * omega * omega / resistance;
        softness_ = coordinate.inverse_mass / (dt * resistance);
        const bool holds_both_ways = range->x == range->y;
        rates_ = {room.x >= 0 || holds_both_ways ? rate : -infinity, room.y <= 0 || holds_both_ways ? rate : infinity};
    } else {
        // An existing violation of the limit is left to `solve_position`, which corrects it without adding velocity.
        softness_ = 0;
        const Vec2 moves = range->x == range->y ? Vec2(0) : Vec2(std::min(room.x, 0.0), std::max(room.y, 0.0));
        rates_ = glm::clamp(moves, -max_change, max_change) / dt;
    }
    direction = coordinate_.linear;
}

void JointLimit::apply(JPH::Body& first, JPH::Body& second, double impulse) const {
    for (const auto& [body, end] : {std::pair(&first, 0), {&second, 1}}) {
        if (body->IsDynamic()) {
            const double share = end == 0 ? -impulse : impulse;
            JPH::MotionProperties& motion = *body->GetMotionProperties();
            motion.AddLinearVelocityStep(to_jolt(coordinate_.linear * (share * motion.GetInverseMass())));
            motion.AddAngularVelocityStep(to_jolt(coordinate_.spin[end] * share));
        }
    }
}

void JointLimit::warm_start(JPH::Body& first, JPH::Body& second, double ratio) {
    total_impulse *= ratio;
    if (total_impulse != 0) {
        apply(first, second, total_impulse);
    }
}

bool JointLimit::solve_velocity(JPH::Body& first, JPH::Body& second) {
    if (coordinate_.inverse_mass == 0) {
        return false;
    }
    const double rate =
        glm::dot(coordinate_.linear, from_jolt(second.GetLinearVelocity() - first.GetLinearVelocity())) +
        glm::dot(coordinate_.angular[1], from_jolt(second.GetAngularVelocity())) -
        glm::dot(coordinate_.angular[0], from_jolt(first.GetAngularVelocity()));
    const double free_rate = rate - total_impulse * coordinate_.inverse_mass;
    const double needed =
        (std::clamp(free_rate, rates_.x, rates_.y) - free_rate) / (coordinate_.inverse_mass + softness_);
    const double delta = needed - std::exchange(total_impulse, needed);
    if (delta != 0) {
        apply(first, second, delta);
    }
    return delta != 0;
}

bool JointLimit::solve_position(JPH::Body& first, JPH::Body& second, const JointCoordinate& current,
                                double baumgarte) const {
    const double excess = current.value - clamp(current.value);
    if (excess == 0 || spring_frequency > 0 || !(current.inverse_mass > 0)) {
        return false;
    }
    const double push = -baumgarte * excess / current.inverse_mass;
    for (const auto& [body, end] : {std::pair(&first, 0), {&second, 1}}) {
        if (body->IsDynamic()) {
            const double share = end == 0 ? -push : push;
            body->AddPositionStep(to_jolt(current.linear * (share * inverse_mass_of(*body))));
            body->AddRotationStep(to_jolt(current.spin[end] * share));
        }
    }
    return true;
}

} // namespace cairn
