#pragma once

#include "rig.hpp"

#include <cairn/animation/animator.hpp>

namespace cairn {

/// A goal in the model's space.
struct PlacedGoal {
    const JointGoal* goal = nullptr;
    std::size_t node = 0;
    Vec3 point{0};
};

/// Turns joints of `pose` toward the goal. `matrices` are those of the pose, before and after.
void solve_goal(const Rig& rig, const PlacedGoal& placed, LocalPose& pose, std::vector<JointMatrix>& matrices);

} // namespace cairn
