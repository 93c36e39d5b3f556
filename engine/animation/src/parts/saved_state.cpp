// The results of one step that the next tick reads and that no field holds. A load without them, as from another
// build's save, is correct again after one tick.
#include "system.hpp"

#include <cairn/schema/archive.hpp>
#include <cairn/world/warnings.hpp>

#include <ranges>

namespace cairn {

struct SavedAnimator {
    /// Without a player for its present model, an Animator's fields stay as they are until one is next needed.
    bool lacks_player = false;
    bool had_other_model = false;
    Vec3 root_velocity{0};
    AnimationPlayer::LastStep last_step;

    void serialize(Archive& archive) {
        archive.unchecked(root_velocity);
        archive(lacks_player, had_other_model, last_step.looped, last_step.goal_points);
    }
};

namespace {

struct AnimationSnapshot final : SystemSnapshot {
    Value to_value() const override {
        Archive archive;
        for (const PartStore::Slot slot : layout->order) {
            archive(*animators[slot]);
        }
        return archive.take_bytes();
    }

    std::shared_ptr<const PartStore::Layout> layout;
    /// By slot.
    PagedArray<std::shared_ptr<const SavedAnimator>> animators;
};

/// For an Animator that has no player for its present model.
bool had_another_model(const Animator& animator) {
    return animator.player != nullptr || animator.had_other_model;
}

} // namespace

AnimationPlayer::LastStep AnimationPlayer::last_step() const {
    return {looped_, {std::from_range, std::views::transform(goals_, &PlacedGoal::point)}};
}

bool AnimationPlayer::has_last_step(const LastStep& step) const {
    return step.looped == looped_ && std::ranges::equal(step.goal_points, goals_, {}, {}, &PlacedGoal::point);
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

bool AnimationSystem::is_as_saved(Entity entity, const Animator& animator, const SavedAnimator& saved) const {
    const AnimationPlayer* player = ready_player(entity);
    if (animator.root_velocity != saved.root_velocity || (player == nullptr) != saved.lacks_player) {
        return false;
    }
    return player != nullptr ? player->has_last_step(saved.last_step)
                             : had_another_model(animator) == saved.had_other_model;
}

Status AnimationSystem::restore_animator(Entity entity, Animator& animator, const SavedAnimator& saved) {
    animator.root_velocity = saved.root_velocity;
    if (saved.lacks_player) {
        drop_player(entity, animator);
        animator.had_other_model = saved.had_other_model;
        return {};
    }
    Result<AnimationPlayer*> player = player_of(entity, animator);
    if (!player) {
        return in_part(world_, entity, "Animator", std::move(player.error()));
    }
    if (*player != nullptr) {
        (*player)->restore(saved.last_step);
    }
    return {};
}

std::shared_ptr<const SystemSnapshot> AnimationSystem::snapshot() {
    // Each is compared, because setting a Model's asset outdates a player without the Animator being told.
    animators_.each_slot(Side::shared, [&](PartStore::Slot slot) {
        const Entity entity = animators_.owner(slot);
        const Animator& animator = animators_.at(slot);
        if (!captured_[slot] || !is_as_saved(entity, animator, *captured_[slot])) {
            const AnimationPlayer* player = ready_player(entity);
            captured_.edit(slot) = std::make_shared<const SavedAnimator>(
                player == nullptr, player == nullptr && had_another_model(animator), animator.root_velocity,
                player != nullptr ? player->last_step() : AnimationPlayer::LastStep());
        }
    });
    const auto taken = std::make_shared<AnimationSnapshot>();
    taken->layout = animators_.layout();
    taken->animators = captured_;
    return taken;
}

Status AnimationSystem::rewind(const SystemSnapshot& snapshot) {
    const auto& target = static_cast<const AnimationSnapshot&>(snapshot);
    messages_.clear();
    captured_ = target.animators;
    for (const PartStore::Slot slot : target.layout->order) {
        const Entity entity = animators_.owner(slot);
        if (Animator& animator = animators_.at(slot); !is_as_saved(entity, animator, *captured_[slot])) {
            CAIRN_TRY(restore_animator(entity, animator, *captured_[slot]));
        }
    }
    return {};
}

Status AnimationSystem::restore(const SavedState& saved) {
    messages_.clear();
    const auto* bytes = saved.is_same_build ? saved.state.get_if<std::string>() : nullptr;
    Archive archive(bytes != nullptr ? std::string_view(*bytes) : "");
    Status status;
    animators_.each(Side::shared, [&](Entity entity, Animator& animator) {
        SavedAnimator own;
        archive(own);
        status = status.and_then([&] { return restore_animator(entity, animator, own); });
    });
    // A patch may have renamed a joint that a script named.
    store_of<Socket>(world_).each(Side::shared, [&](Entity entity, Socket& socket) {
        const Asset<ModelData>& model = source_of(world_.hierarchy.parent(entity));
        if (const Result<std::size_t> joint = model ? rig_of(model)->find_joint(socket.joint) : 0; !joint) {
            warn_once(world_, fmt("a saved Socket is left out: {}", joint.error().message));
            status = status.and_then([&] { return remove_part(world_, entity, store_of<Socket>(world_)); });
        }
    });
    return status;
}

} // namespace cairn
