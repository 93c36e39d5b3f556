#include <cairn/animation/animation.hpp>

#include "system.hpp"

#include <cairn/visuals/model_changes.hpp>
#include <cairn/world/queries.hpp>

namespace cairn {

const Asset<ModelData>& AnimationSystem::source_of(Entity entity) const {
    static const Asset<ModelData> none;
    const Model* model = entity ? models_.find(entity) : nullptr;
    return model != nullptr && model->asset ? model->asset->source : none;
}

bool AnimationSystem::has_placeholder(Entity entity) const {
    const Model* model = entity ? models_.find(entity) : nullptr;
    return model != nullptr && model->asset && !world_.assets.load<LoadedModel>(model->asset.id);
}

std::shared_ptr<Rig> AnimationSystem::rig_of(const Asset<ModelData>& model) {
    std::shared_ptr<Rig> rig = rigs_[model.get()].lock();
    if (!rig) {
        std::erase_if(rigs_, [](const auto& entry) { return entry.second.expired(); });
        rigs_[model.get()] = rig = std::make_shared<Rig>(model);
    }
    return rig;
}

AnimationPlayer* AnimationSystem::ready_player(Entity entity) const {
    const Animator* animator = animators_.find(entity);
    const bool ready = animator != nullptr && animator->player && animator->player->rig().model == source_of(entity);
    return ready ? animator->player.get() : nullptr;
}

void AnimationSystem::drop_player(Entity entity, Animator& animator) const {
    animator.player = nullptr;
    report_model_change(world_, entity);
}

Result<AnimationPlayer*> AnimationSystem::player_of(Entity entity, Animator& animator, bool rebuild) {
    const Asset<ModelData>& model = source_of(entity);
    const bool had_one = std::exchange(animator.had_other_model, false) || animator.player != nullptr;
    if (animator.player ? animator.player->rig().model == model && !rebuild : !model) {
        return animator.player.get();
    }
    drop_player(entity, animator);
    // Binding drops the tracks that the model lacks.
    mark_changed(entity);
    if (!model) {
        return nullptr;
    }
    auto player = std::make_shared<AnimationPlayer>(animator, rig_of(model), world_.assets);
    if (world_.loading) {
        player->drop_lost_names();
    }
    CAIRN_TRY(player->bind(/*leniently=*/had_one || world_.loading));
    player->place_goals(world_, entity);
    return (animator.player = std::move(player)).get();
}

void AnimationSystem::for_each_player(const std::function<void(AnimationPlayer&)>& job) {
    // Enough work to be worth handing to another thread.
    const std::size_t fraction = std::clamp<std::size_t>(players_.size() / 8, 8, 32);
    const auto run_chunk = [&](std::size_t chunk) {
        const std::span own =
            std::span(players_).subspan(chunk * fraction, std::min(fraction, players_.size() - chunk * fraction));
        // Thousands of players outgrow the caches. Prefetching in a short loop overlaps their cache misses.
        for (const AnimationPlayer* player : own) {
            player->prefetch_tracks();
        }
        for (std::size_t index = 0; index < own.size(); ++index) {
            own[std::min(index + 1, own.size() - 1)]->prefetch_pose();
            job(*own[index]);
        }
    };
    jobs_.for_each((players_.size() + fraction - 1) / fraction, std::cref(run_chunk));
}

void AnimationSystem::move_root(Entity entity, Animator& animator) const {
    const RootDelta& root_delta = animator.player->root_delta;
    const Vec3 velocity = Mat3(world_.transforms.world(entity)) * root_delta.shift / world_.dt;
    const bool is_sound = glm::length(velocity) < 1e9 && std::isfinite(root_delta.yaw);
    animator.root_velocity = is_sound ? velocity : Vec3(0);
    if (animator.root_moves_entity && is_sound && (root_delta.shift != Vec3(0) || root_delta.yaw != 0)) {
        Pose& pose = world_.transforms.edit(entity);
        pose.position += pose.rotation * (pose.scale * root_delta.shift);
        pose.rotation = glm::normalize(pose.rotation * root_delta.turn());
    }
}

Status AnimationSystem::step(Side side) {
    const std::uint64_t revision = world_.assets.revision();
    const bool reloaded = std::exchange(assets_revisions_[std::to_underlying(side)], revision) != revision;
    Status status;
    placed_.clear();
    players_.clear();
    animators_.each(side, [&](Entity entity, Animator& animator) {
        const bool rebuild = reloaded && animator.player && animator.player->has_stale_clips();
        if (Result<AnimationPlayer*> player = player_of(entity, animator, rebuild); status && !player) {
            status = in_part(world_, entity, "Animator", std::move(player.error()));
        }
        if (animator.player) {
            animator.player->place_goals(world_, entity);
            players_.push_back(animator.player.get());
        }
    });
    CAIRN_TRY(status);
    if (!players_.empty()) {
        for_each_player([&](AnimationPlayer& player) { player.step(world_.dt, !world_.rerunning); });
    }

    animators_.each(side, [&](Entity entity, Animator& animator) {
        if (!animator.player) {
            return;
        }
        if (animator.player->has_changed_fields()) {
            mark_changed(entity);
        }
        if (!animator.root_joint.empty()) {
            move_root(entity, animator);
        } else {
            animator.root_velocity = Vec3(0);
        }
        for (const auto& [event, clip, layer] : animator.player->pending_events) {
            const Value layer_name = layer == 0 ? Value() : animator.layers[layer - 1].name;
            messages_.push_back(event != nullptr
                                    ? Message{entity, "on_animation_event", {event->name, clip, layer_name}}
                                    : Message{entity, "on_animation_end", {clip, layer_name}});
        }
    });
    CAIRN_TRY(place_sockets(side));
    return follow_moved_goals(side);
}

Status AnimationSystem::place_sockets(Side side) {
    Status status;
    store_of<Socket>(world_).each(side, [&](Entity entity, Socket& socket) {
        if (Status placed = place_socket(world_, entity, socket); status && !placed) {
            status = in_part(world_, entity, "Socket", std::move(placed.error()));
        }
    });
    return status;
}

/// Root motion may have moved a model, and a socket a target, since the goals were placed.
Status AnimationSystem::follow_moved_goals(Side side) {
    players_.clear();
    animators_.each(side, [&](Entity entity, Animator& animator) {
        if (animator.player && !animator.goals.empty()) {
            animator.player->place_goals(world_, entity);
            players_.push_back(animator.player.get());
        }
    });
    if (players_.empty()) {
        return {};
    }
    for_each_player([](AnimationPlayer& player) { player.matrices(); });
    return place_sockets(side);
}

Status AnimationSystem::send_events() {
    if (messages_.empty()) {
        return {};
    }
    for (const auto& [entity, handler, arguments] : std::exchange(messages_, {})) {
        CAIRN_TRY(send(world_, entity, handler, arguments));
    }
    return place_all_sockets();
}

Status AnimationSystem::place_all_sockets() {
    CAIRN_TRY(place_sockets(Side::shared));
    return world_.rerunning ? Status() : place_sockets(Side::local);
}

void AnimationSystem::interpolate(double blend) {
    players_.clear();
    animators_.each([&](Entity entity, Animator& /*animator*/) {
        if (AnimationPlayer* player = ready_player(entity)) {
            players_.push_back(player);
        }
    });
    if (players_.empty()) {
        return;
    }
    // A paused tick leaves the two poses as they were.
    const auto fraction = static_cast<float>(world_.dt > 0 ? blend : 1);
    for_each_player([&](AnimationPlayer& player) { player.interpolate_pose(fraction); });
    // The next tick reports any error.
    std::ignore = place_sockets(Side::shared);
    std::ignore = place_sockets(Side::local);
}

Status add_animation(World& world, JobPool& jobs) {
    // `order` starts Animator after Model, and Socket after Animator.
    CAIRN_TRY(register_part<Animator>(world, {.order = 1, .built_in = true, .marks_changes = true}));
    CAIRN_TRY(register_part<Socket>(world, {.order = 2, .built_in = true, .marks_changes = true}));
    world.add_service<AnimationSystem>(world, jobs);
    world.save_hooks.push_back({
        .name = "animation",
        .restore = [](World& loaded, const SavedState& saved) { return AnimationSystem::of(loaded).restore(saved); },
        .snapshot = [](World& saved) -> Result<std::shared_ptr<const SystemSnapshot>> {
            return AnimationSystem::of(saved).snapshot();
        },
        .rewind = [](World& rewound,
                     const SystemSnapshot& target) { return AnimationSystem::of(rewound).rewind(target); },
    });
    return {};
}

Status step_animation(World& world) {
    AnimationSystem& animation = AnimationSystem::of(world);
    CAIRN_TRY(animation.step(Side::shared));
    return world.rerunning ? Status() : animation.step(Side::local);
}

Status send_animation_events(World& world) {
    return AnimationSystem::of(world).send_events();
}

Status place_sockets(World& world) {
    return AnimationSystem::of(world).place_all_sockets();
}

void interpolate_animation(World& world, double blend) {
    AnimationSystem::of(world).interpolate(blend);
}

std::optional<ShownPose> shown_pose(const World& world, Entity entity) {
    const auto* animation = world.service<AnimationSystem>();
    AnimationPlayer* player = animation != nullptr ? animation->ready_player(entity) : nullptr;
    return player != nullptr ? std::optional(player->shown(world.frame_undo.has_value())) : std::nullopt;
}

std::vector<Entity> animated_entities(const World& world) {
    return world.service<AnimationSystem>() != nullptr ? owners_of(store_of<Animator>(world)) : std::vector<Entity>();
}

} // namespace cairn
