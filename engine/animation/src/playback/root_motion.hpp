#pragma once

#include "motion.hpp"

namespace cairn {

/// A move over the ground: a turn about Y, and then a shift.
struct RootDelta {
    Vec3 shift{0};
    double yaw = 0;

    Quat turn() const { return glm::angleAxis(yaw, Vec3(0, 1, 0)); }
};

/// Takes a joint's travel over the ground out of clips, for the entity to make instead. The joints above it are taken
/// to be at rest.
class RootMotion {
public:
    /// With `turns`, its turning about Y counts as travel too.
    RootMotion(const Rig& rig, std::size_t node, bool turns);

    std::size_t node() const { return node_; }

    /// In the model's space as that stands at `from`. Both are in cycles.
    RootDelta between(const BoundMotion::Point& point, double from, double to, bool loop) const;

    /// Puts the joint of a pose that was sampled from `clip` back over where the clip starts.
    void hold_in_place(const BoundClip& clip, LocalPose& pose) const;

private:
    Pose sample(const BoundClip& clip, double seconds) const;
    /// The motion that takes the joint from `start` to `now`.
    RootDelta travel(const Pose& start, const Pose& now) const;

    std::size_t node_;
    bool turns_;
    Pose rest_;
    Affine parent_;
    Quat parent_rotation_;
};

} // namespace cairn
