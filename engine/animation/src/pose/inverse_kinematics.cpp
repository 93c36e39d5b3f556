// Two-bone inverse kinematics by the law of cosines, and look-at.
#include "inverse_kinematics.hpp"

#include <algorithm>

namespace cairn {
namespace {

Vec3 unit_or_zero(const Vec3& vector) {
    const double length = glm::length(vector);
    return length > 1e-9 && std::isfinite(length) ? vector / length : Vec3(0);
}

/// The direction of the part of `vector` that is across the unit `axis`, or zero.
Vec3 across(const Vec3& vector, const Vec3& axis) {
    const Vec3 rest = unit_or_zero(vector) - axis * glm::dot(unit_or_zero(vector), axis);
    return glm::length(rest) > 1e-4 ? glm::normalize(rest) : Vec3(0);
}

Vec3 any_across(const Vec3& axis) {
    return across(std::abs(axis.z) < 0.9 ? Vec3(0, 0, -1) : Vec3(0, 1, 0), axis);
}

class Limb {
public:
    Limb(const Rig& rig, LocalPose& pose, std::vector<JointMatrix>& matrices)
        : rig_(rig), pose_(pose), matrices_(matrices) {}

    Vec3 place(std::size_t node) const { return matrices_[node][3]; }

    /// Turns a joint by `fraction` of the way that takes one direction in the model's space to another, and by no more
    /// than `limit`. Between opposite directions it turns about `hinge`.
    void turn(std::size_t node, const Vec3& from, const Vec3& to, const Vec3& hinge, double fraction = 1,
              double limit = 4) {
        const int parent = rig_.parents[node];
        const Mat3 into_parent = parent < 0 ? Mat3(1) : glm::inverse(Mat3(matrices_[parent]));
        const Vec3 first = unit_or_zero(into_parent * from);
        const Vec3 second = unit_or_zero(into_parent * to);
        if (first == Vec3(0) || second == Vec3(0)) {
            return;
        }
        const Vec3 normal = glm::cross(first, second);
        const double angle = std::min(std::atan2(glm::length(normal), glm::dot(first, second)), limit) * fraction;
        const Vec3 axis = unit_or_zero(glm::length(normal) > 1e-6 ? normal : into_parent * hinge);
        Pose joint = pose_.get(node);
        joint.rotation = glm::normalize(glm::angleAxis(angle, axis) * joint.rotation);
        pose_.set(node, joint);
        to_model_space(pose_, rig_.parents, matrices_);
    }

    void reach(std::size_t end, const Vec3& point, const JointGoal& goal) {
        const std::size_t middle = rig_.parents[end];
        const std::size_t top = rig_.parents[middle];
        const Vec3 start = place(top);
        const double upper = glm::distance(start, place(middle));
        const double lower = glm::distance(place(middle), place(end));
        const Vec3 wanted = glm::mix(place(end), point, goal.weight) - start;
        const Vec3 axis = unit_or_zero(wanted);
        if (axis == Vec3(0) || !std::isnormal(upper * lower)) {
            return;
        }
        // The limb swings to the line as a whole and rolls about it, so that the middle joint only ever hinges.
        turn(top, place(end) - start, axis, any_across(axis));
        if (goal.pole) {
            turn(top, across(place(middle) - start, axis), across(*goal.pole, axis), axis, goal.weight);
        }
        Vec3 outward = across(place(middle) - start, axis);
        for (const Vec3& otherwise : {across(goal.pole.value_or(Vec3(0)), axis), any_across(axis)}) {
            outward = outward == Vec3(0) ? otherwise : outward;
        }
        const double length = std::clamp(glm::length(wanted), std::abs(upper - lower), upper + lower);
        const double cosine =
            std::clamp((upper * upper + length * length - lower * lower) / (2 * upper * length), -1.0, 1.0);
        const Vec3 hinge = glm::cross(axis, outward);
        turn(top, place(middle) - start, axis * cosine + outward * std::sqrt(1 - cosine * cosine), hinge);
        turn(middle, place(end) - place(middle), start + axis * length - place(middle), hinge);
    }

    void look_at(std::size_t node, const Vec3& point, const JointGoal& goal) {
        const Vec3 facing = Mat3(matrices_[node]) * glm::inverse(Mat3(rig_.rest_matrices[node])) * goal.forward;
        turn(node, facing, point - place(node), {0, 1, 0}, goal.weight, glm::radians(goal.limit_degrees));
    }

private:
    const Rig& rig_;
    LocalPose& pose_;
    std::vector<JointMatrix>& matrices_;
};

} // namespace

void solve_goal(const Rig& rig, const PlacedGoal& placed, LocalPose& pose, std::vector<JointMatrix>& matrices) {
    Limb limb(rig, pose, matrices);
    if (placed.goal->type == GoalType::reach) {
        limb.reach(placed.node, placed.point, *placed.goal);
    } else {
        limb.look_at(placed.node, placed.point, *placed.goal);
    }
}

} // namespace cairn
