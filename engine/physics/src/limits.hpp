#pragma once

#include "jolt.hpp"

#include <Jolt/Physics/Body/Body.h>

#include <array>
#include <optional>

namespace cairn {

/// One number that says how two bodies stand to each other, such as a hinge's angle, with its Jacobian: it changes at
/// `linear . (v2 - v1) + angular[1] . w2 - angular[0] . w1`.
struct Coordinate {
    double value = 0;
    Vec3 linear{0};
    std::array<Vec3, 2> angular{Vec3(0), Vec3(0)};
    /// The change in each body's spin, and in the coordinate's own rate, for an impulse of 1.
    std::array<Vec3, 2> spin{Vec3(0), Vec3(0)};
    double inverse_mass = 0;
};

/// How far a point of the second body has moved along a direction of the first.
Coordinate travel_along(const JPH::Body& first, const JPH::Body& second, const Vec3& point, const Vec3& direction,
                        double value);

/// How far the second body has turned, where the two are held together at their `anchors`. An impulse includes the
/// reaction there, so that it stops a weight on a long arm at once, and not only the weight's own spin.
Coordinate turn_about(const JPH::Body& first, const JPH::Body& second, const std::array<Vec3, 2>& anchors,
                      const Vec3& axis, double value);

/// Keeps a coordinate within a range, as one row of Jolt's solver. A hard limit looks a step ahead, and so is not
/// passed at any speed.
class Limit {
public:
    /// Nothing for no limit.
    std::optional<Vec2> range;
    /// In hertz. Zero for a hard limit.
    double spring_frequency = 0;
    double spring_damping = 0;
    /// The impulse of the last step, which the next starts from.
    double total = 0;

    double clamp(double value) const { return range ? std::clamp(value, range->x, range->y) : value; }
    Vec3 linear_impulse() const { return coordinate_.linear * total; }

    /// The coordinate may change by at most `longest_move` in the step.
    void prepare(const Coordinate& coordinate, double dt, double longest_move);
    void warm_start(JPH::Body& first, JPH::Body& second, double ratio);
    // These give whether they have changed anything.
    bool solve_velocity(JPH::Body& first, JPH::Body& second);
    bool solve_position(JPH::Body& first, JPH::Body& second, const Coordinate& now, double baumgarte) const;

private:
    void apply(JPH::Body& first, JPH::Body& second, double impulse) const;

    Coordinate coordinate_;
    /// The least and greatest rate that the step allows.
    Vec2 rates_{0};
    /// For a spring: by how much the rate may pass those for an impulse of 1.
    double softness_ = 0;
};

} // namespace cairn
