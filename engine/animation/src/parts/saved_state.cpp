// The results of one step that the next tick reads and that no field holds. A load without them, as from another
// build's save, is correct again after one tick.
#include "system.hpp"

#include <cairn/schema/archive.hpp>

namespace cairn {
namespace {

struct SavedAnimator {
    Vec3 root_velocity{0};
    AnimationPlayer::LastStep last_step;

    void serialize(Archive& archive) {
        archive.unchecked(root_velocity);
        archive(last_step.looped, last_step.goal_points);
    }
};

} // namespace

AnimationPlayer::LastStep AnimationPlayer::last_step() const {
    return {looped_, {std::from_range, std::views::transform(goals_, &PlacedGoal::point)}};
}

void AnimationPlayer::restore(const LastStep& step) {
    if (step.looped.size() == looped_.size() && step.goal_points.size() == goals_.size()) {
        looped_ = step.looped;
        for (std::size_t index = 0; index < goals_.size(); ++index) {
            goals_[index].point = step.goal_points[index];
        }
        invalidate();
    }
}

Value AnimationSystem::save() {
    Archive archive;
    animators_.each([&](Entity entity, const Animator& animator) {
        const AnimationPlayer* player = ready_player(entity);
        archive(SavedAnimator{animator.root_velocity,
                              player != nullptr ? player->last_step() : AnimationPlayer::LastStep()});
    });
    return archive.take_bytes();
}

void AnimationSystem::restore(const SavedState& saved) {
    messages_.clear();
    const auto* bytes = saved.is_same_build ? saved.state.get_if<std::string>() : nullptr;
    Archive archive(bytes != nullptr ? std::string_view(*bytes) : "");
    animators_.each([&](Entity /*entity*/, Animator& animator) {
        SavedAnimator own;
        archive(own);
        animator.root_velocity = own.root_velocity;
        if (animator.player) {
            animator.player->restore(own.last_step);
        }
    });
}

} // namespace cairn
