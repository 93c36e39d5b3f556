#pragma once

#include "playback/player.hpp"

#include <cairn/core/jobs.hpp>
#include <cairn/core/paged_array.hpp>
#include <cairn/visuals/visuals.hpp>
#include <cairn/world/native_part.hpp>

namespace cairn {

struct SavedAnimator;

/// The animation service of a world.
class AnimationSystem {
public:
    AnimationSystem(World& world, JobPool& jobs)
        : world_(world), jobs_(jobs), animators_(store_of<Animator>(world)), models_(store_of<Model>(world)) {}

    static AnimationSystem& of(const World& world) { return *world.service<AnimationSystem>(); }

    /// The file behind an entity's Model. Null if there is none.
    const Asset<ModelData>& source_of(Entity entity) const;
    /// Whether the entity's Model shows a placeholder.
    bool has_placeholder(Entity entity) const;
    std::shared_ptr<Rig> rig_of(const Asset<ModelData>& model);

    /// The Animator's player, rebuilt if its model has changed or with `rebuild`. Null while there is no file to pose.
    Result<AnimationPlayer*> player_of(Entity entity, Animator& animator, bool rebuild = false);
    /// Null unless the entity has one that is right for its model now.
    AnimationPlayer* ready_player(Entity entity) const;
    void drop_player(Entity entity, Animator& animator) const;
    /// Call it after writing to the fields of an Animator that change as it plays.
    void mark_changed(Entity entity) const { animators_.mark_state_changed(animators_.slot_of(entity)); }

    /// Call it after changing what is placed of an Animator.
    void follow_placed(Entity entity);
    Status follow_placed_nodes();

    Status step(Side side);
    Status send_events();
    Status place_all_sockets();
    void interpolate(double blend);

    std::shared_ptr<const SystemSnapshot> snapshot();
    Status rewind(const SystemSnapshot& snapshot);
    Status restore(const SavedState& saved);

private:
    struct Message {
        Entity entity;
        const char* handler;
        List arguments;
    };

    void for_each_player(const std::function<void(AnimationPlayer&)>& job);
    void move_root(Entity entity, Animator& animator) const;
    Status place_sockets(Side side);
    Status follow_moved_goals(Side side);
    bool is_as_saved(Entity entity, const Animator& animator, const SavedAnimator& saved) const;
    Status restore_animator(Entity entity, Animator& animator, const SavedAnimator& saved);

    World& world_;
    JobPool& jobs_;
    NativeStore<Animator>& animators_;
    NativeStore<Model>& models_;
    std::map<const ModelData*, std::weak_ptr<Rig>> rigs_;
    /// The asset library's, at each side's last step.
    std::array<std::uint64_t, 2> assets_revisions_{};
    /// By slot, as of the last snapshot or rewind.
    PagedArray<std::shared_ptr<const SavedAnimator>> captured_;
    std::vector<AnimationPlayer*> players_;
    std::vector<Message> messages_;
    /// The entities whose nodes have been placed since the Sockets were.
    std::vector<Entity> placed_;
};

/// Puts a Socket's entity at its joint, as that is shown now.
Status place_socket(World& world, Entity entity, Socket& socket);

} // namespace cairn
