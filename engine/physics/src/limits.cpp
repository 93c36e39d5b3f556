// Sequential impulses, with springs as Catto gives them ("Soft Constraints: Reinventing the Spring", GDC 2011).
#include "limits.hpp"

#include <limits>
#include <numbers>

namespace cairn {
namespace {

double inverse_mass_of(const JPH::Body& body) {
    return body.IsDynamic() ? body.GetMotionProperties()->GetInverseMass() : 0;
}

Mat3 inverse_inertia_of(const JPH::Body& body) {
    if (!body.IsDynamic()) {
        return {0};
    }
    const JPH::Mat44 inverse = body.GetInverseInertia();
    return {from_jolt(inverse.GetAxisX()), from_jolt(inverse.GetAxisY()), from_jolt(inverse.GetAxisZ())};
}

Vec3 arm_to(const Vec3& point, const JPH::Body& body) {
    return point - from_jolt(body.GetCenterOfMassPosition());
}

/// Times a vector, it gives the cross product with it.
Mat3 cross_matrix(const Vec3& v) {
    return {0, v.z, -v.y, -v.z, 0, v.x, v.y, -v.x, 0};
}

Coordinate with_masses(Coordinate coordinate, double inverse_masses, const std::array<Mat3, 2>& inverse_inertias) {
    coordinate.inverse_mass = inverse_masses * glm::dot(coordinate.linear, coordinate.linear);
    for (const int end : {0, 1}) {
        coordinate.spin[end] = inverse_inertias[end] * coordinate.angular[end];
        coordinate.inverse_mass += glm::dot(coordinate.angular[end], coordinate.spin[end]);
    }
    return coordinate;
}

} // namespace

Coordinate travel_along(const JPH::Body& first, const JPH::Body& second, const Vec3& point, const Vec3& direction,
                        double value) {
    const std::array angular{glm::cross(arm_to(point, first), direction), glm::cross(arm_to(point, second), direction)};
    return with_masses({value, direction, angular}, inverse_mass_of(first) + inverse_mass_of(second),
                       {inverse_inertia_of(first), inverse_inertia_of(second)});
}

Coordinate turn_about(const JPH::Body& first, const JPH::Body& second, const std::array<Vec3, 2>& anchors,
                      const Vec3& axis, double value) {
    const double inverse_masses = inverse_mass_of(first) + inverse_mass_of(second);
    const std::array inverse_inertias{inverse_inertia_of(first), inverse_inertia_of(second)};
    const std::array arms{cross_matrix(arm_to(anchors[0], first)), cross_matrix(arm_to(anchors[1], second))};
    // How the anchors part for an impulse between them, and for a twist about the axis.
    Mat3 parting_by_impulse(inverse_masses);
    Vec3 parting_by_twist(0);
    for (const int end : {0, 1}) {
        parting_by_impulse -= arms[end] * inverse_inertias[end] * arms[end];
        parting_by_twist -= arms[end] * (inverse_inertias[end] * axis);
    }
    const Vec3 reaction = inverse_masses > 0 ? glm::inverse(parting_by_impulse) * -parting_by_twist : Vec3(0);
    return with_masses({value, reaction, {axis + arms[0] * reaction, axis + arms[1] * reaction}}, inverse_masses,
                       inverse_inertias);
}

void Limit::prepare(const Coordinate& coordinate, double dt, double longest_move) {
    constexpr double endless = std::numeric_limits<double>::infinity();
    coordinate_ = coordinate;
    const Vec2 room = range.value_or(Vec2(0)) - coordinate.value;
    const double excess = coordinate.value - clamp(coordinate.value);
    const bool is_slack = spring_frequency > 0 && room.x < 0 && room.y > 0;
    if (!range || is_slack || !(coordinate.inverse_mass > 0)) {
        coordinate_ = {};
        total = 0;
    } else if (spring_frequency > 0) {
        // The stiffness and the damping, each over the mass.
        const double omega = 2 * std::numbers::pi * spring_frequency;
        const double resistance = 2 * spring_damping * omega + dt * omega * omega;
        const double rate = -excess * omega * omega / resistance;
        softness_ = coordinate.inverse_mass / (dt * resistance);
        const bool holds_both_ways = range->x == range->y;
        rates_ = {room.x >= 0 || holds_both_ways ? rate : -endless, room.y <= 0 || holds_both_ways ? rate : endless};
    } else {
        // What is past the limit already is left to `solve_position`, which gives it no speed.
        softness_ = 0;
        const Vec2 moves = range->x == range->y ? Vec2(0) : Vec2(std::min(room.x, 0.0), std::max(room.y, 0.0));
        rates_ = glm::clamp(moves, -longest_move, longest_move) / dt;
    }
}

void Limit::apply(JPH::Body& first, JPH::Body& second, double impulse) const {
    for (const auto& [body, end] : {std::pair(&first, 0), {&second, 1}}) {
        if (body->IsDynamic()) {
            const double share = end == 0 ? -impulse : impulse;
            JPH::MotionProperties& motion = *body->GetMotionProperties();
            motion.AddLinearVelocityStep(to_jolt(coordinate_.linear * (share * motion.GetInverseMass())));
            motion.AddAngularVelocityStep(to_jolt(coordinate_.spin[end] * share));
        }
    }
}

void Limit::warm_start(JPH::Body& first, JPH::Body& second, double ratio) {
    total *= ratio;
    if (total != 0) {
        apply(first, second, total);
    }
}

bool Limit::solve_velocity(JPH::Body& first, JPH::Body& second) {
    if (coordinate_.inverse_mass == 0) {
        return false;
    }
    const double rate =
        glm::dot(coordinate_.linear, from_jolt(second.GetLinearVelocity() - first.GetLinearVelocity())) +
        glm::dot(coordinate_.angular[1], from_jolt(second.GetAngularVelocity())) -
        glm::dot(coordinate_.angular[0], from_jolt(first.GetAngularVelocity()));
    const double unhindered = rate - total * coordinate_.inverse_mass;
    const double needed =
        (std::clamp(unhindered, rates_.x, rates_.y) - unhindered) / (coordinate_.inverse_mass + softness_);
    const double more = needed - std::exchange(total, needed);
    if (more != 0) {
        apply(first, second, more);
    }
    return more != 0;
}

bool Limit::solve_position(JPH::Body& first, JPH::Body& second, const Coordinate& now, double baumgarte) const {
    const double excess = now.value - clamp(now.value);
    if (excess == 0 || spring_frequency > 0 || !(now.inverse_mass > 0)) {
        return false;
    }
    const double push = -baumgarte * excess / now.inverse_mass;
    for (const auto& [body, end] : {std::pair(&first, 0), {&second, 1}}) {
        if (body->IsDynamic()) {
            const double share = end == 0 ? -push : push;
            body->AddPositionStep(to_jolt(now.linear * (share * inverse_mass_of(*body))));
            body->AddRotationStep(to_jolt(now.spin[end] * share));
        }
    }
    return true;
}

} // namespace cairn
