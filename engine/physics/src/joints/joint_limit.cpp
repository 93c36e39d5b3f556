// Sequential impulses, with springs as Catto gives them ("Soft Constraints: Reinventing the Spring", GDC 2011).
#include "joint_limit.hpp"

#include <limits>
#include <numbers>

namespace cairn {
namespace {

double inverse_mass_of(const JPH::Body& body) {
    return body.IsDynamic() ? body.GetMotionProperties()->GetInverseMass() : 0;
}

/// The skew-symmetric matrix M for which M * x = cross(v, x).
Mat3 cross_matrix(const Vec3& v) {
    return {0, v.z, -v.y, -v.z, 0, v.x, v.y, -v.x, 0};
}

} // namespace

JointJacobian::JointJacobian(const JPH::Body& first, const JPH::Body& second, const JointCoordinate& coordinate) {
    const double inverse_masses = inverse_mass_of(first) + inverse_mass_of(second);
    const std::array inverse_inertias{inverse_inertia_of(first), inverse_inertia_of(second)};
    const std::array arms{from_jolt(coordinate.arms[0]), from_jolt(coordinate.arms[1])};
    const Vec3 torque = coordinate.is_angular ? from_jolt(coordinate.axis) : Vec3(0);
    Vec3 force = coordinate.is_angular ? Vec3(0) : from_jolt(coordinate.axis);
    if (coordinate.is_angular && inverse_masses > 0) {
        // The anchors' relative velocity for a unit impulse between them, and for a unit angular impulse.
        Mat3 linear_response(inverse_masses);
        Vec3 angular_response(0);
        for (const int end : {0, 1}) {
            const Mat3 arm = cross_matrix(arms[end]);
            const Mat3 turned = arm * inverse_inertias[end];
            linear_response -= turned * arm;
            angular_response -= turned * torque;
        }
        force = glm::inverse(linear_response) * -angular_response;
    }
    linear = to_jolt(force);
    inverse_mass = inverse_masses * glm::dot(force, force);
    for (const int end : {0, 1}) {
        const Vec3 moment = torque + glm::cross(arms[end], force);
        const Vec3 response = inverse_inertias[end] * moment;
        angular[end] = to_jolt(moment);
        spin[end] = to_jolt(response);
        inverse_mass += glm::dot(moment, response);
    }
}

void JointLimit::engage(const JPH::Body& first, const JPH::Body& second) {
    direction = from_jolt(jacobian_.emplace(first, second, coordinate_).linear);
    if (!(jacobian_->inverse_mass > 0)) {
        total_impulse = 0;
    }
}

void JointLimit::prepare(const JPH::Body& first, const JPH::Body& second, const JointCoordinate& coordinate, double dt,
                         double max_change) {
    constexpr double infinity = std::numeric_limits<double>::infinity();
    coordinate_ = coordinate;
    jacobian_.reset();
    direction = Vec3(0);
    softness_ = 0;
    const Vec2 room = range.value_or(Vec2(0)) - coordinate.value;
    const bool is_slack = spring_frequency > 0 && room.x < 0 && room.y > 0;
    if (!range || is_slack) {
        rates_ = {-infinity, infinity};
        total_impulse = 0;
    } else if (spring_frequency > 0) {
        engage(first, second);
        // The stiffness and the damping are each divided by the mass.
        const double omega = 2 * std::numbers::pi * spring_frequency;
        const double resistance = 2 * spring_damping * omega + dt * omega * omega;
        const double rate = (clamp(coordinate.value) - coordinate.value) * omega * omega / resistance;
        softness_ = jacobian_->inverse_mass / (dt * resistance);
        const bool holds_both_ways = range->x == range->y;
        rates_ = {room.x >= 0 || holds_both_ways ? rate : -infinity, room.y <= 0 || holds_both_ways ? rate : infinity};
    } else {
        // An existing violation of the limit is left to `solve_position`, which corrects it without adding velocity.
        const Vec2 moves = range->x == range->y ? Vec2(0) : Vec2(std::min(room.x, 0.0), std::max(room.y, 0.0));
        rates_ = glm::clamp(moves, -max_change, max_change) / dt;
        if (total_impulse != 0 || !coordinate.is_angular) {
            engage(first, second);
        }
    }
}

void JointLimit::apply(JPH::Body& first, JPH::Body& second, double impulse) const {
    for (const auto& [body, end] : {std::pair(&first, 0), {&second, 1}}) {
        if (body->IsDynamic()) {
            const auto share = static_cast<float>(end == 0 ? -impulse : impulse);
            JPH::MotionProperties& motion = *body->GetMotionProperties();
            motion.AddLinearVelocityStep(jacobian_->linear * (share * motion.GetInverseMass()));
            motion.AddAngularVelocityStep(jacobian_->spin[end] * share);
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
    if (!jacobian_) {
        // The joint has just been solved, so its anchors move together and add nothing to the rate.
        const double turning = coordinate_.axis.Dot(second.GetAngularVelocity() - first.GetAngularVelocity());
        if (!(turning < rates_.x || turning > rates_.y)) {
            return false;
        }
        engage(first, second);
    }
    const JointJacobian& row = *jacobian_;
    if (!(row.inverse_mass > 0)) {
        return false;
    }
    const JPH::Vec3 terms = row.linear * (second.GetLinearVelocity() - first.GetLinearVelocity()) +
                            row.angular[1] * second.GetAngularVelocity() - row.angular[0] * first.GetAngularVelocity();
    const double free_rate = terms.GetX() + terms.GetY() + terms.GetZ() - total_impulse * row.inverse_mass;
    const double shortfall = std::clamp(free_rate, rates_.x, rates_.y) - free_rate;
    const double needed = shortfall == 0 ? 0 : shortfall / (row.inverse_mass + softness_);
    const double delta = needed - std::exchange(total_impulse, needed);
    if (delta != 0) {
        apply(first, second, delta);
    }
    return delta != 0;
}

bool JointLimit::solve_position(JPH::Body& first, JPH::Body& second, const JointCoordinate& current,
                                double baumgarte) const {
    const double excess = current.value - clamp(current.value);
    if (excess == 0 || spring_frequency > 0) {
        return false;
    }
    const JointJacobian row(first, second, current);
    if (!(row.inverse_mass > 0)) {
        return false;
    }
    const double push = -baumgarte * excess / row.inverse_mass;
    for (const auto& [body, end] : {std::pair(&first, 0), {&second, 1}}) {
        if (body->IsDynamic()) {
            const double share = end == 0 ? -push : push;
            body->AddPositionStep(row.linear * static_cast<float>(share * inverse_mass_of(*body)));
            body->AddRotationStep(row.spin[end] * static_cast<float>(share));
        }
    }
    return true;
}

} // namespace cairn
