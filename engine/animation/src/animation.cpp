#include <cairn/animation/animation.hpp>

#include "system.hpp"

#include <cairn/visuals/model_changes.hpp>
#include <cairn/world/queries.hpp>

namespace cairn {

const Asset<ModelData>& Animation::source_of(Entity entity) const {
    static const Asset<ModelData> none;
    const Model* model = entity ? models_.find(entity) : nullptr;
    return model != nullptr && model->asset ? model->asset->source : none;
}

bool Animation::is_waiting(Entity entity) const {
    const Model* model = entity ? models_.find(entity) : nullptr;
    return model != nullptr && model->asset && !world_.assets.load<LoadedModel>(model->asset.id);
}

std::shared_ptr<Rig> Animation::rig_of(const Asset<ModelData>& model) {
    std::shared_ptr<Rig> rig = rigs_[model.get()].lock();
    if (!rig) {
        std::erase_if(rigs_, [](const auto& entry) { return entry.second.expired(); });
        rigs_[model.get()] = rig = std::make_shared<Rig>(model);
    }
    return rig;
}

Player* Animation::ready_player(Entity entity) const {
    const Animator* animator = animators_.find(entity);
    const bool ready = animator != nullptr && animator->player && animator->player->rig().model == source_of(entity);
    return ready ? animator->player.get() : nullptr;
}

Result<Player*> Animation::player_of(Entity entity, Animator& animator, bool renew) {
    const Asset<ModelData>& model = source_of(entity);
    if (animator.player ? animator.player->rig().model == model && !renew : !model) {
        return animator.player.get();
    }
    const bool had_one = std::exchange(animator.player, nullptr) != nullptr;
    note_model_change(world_, entity);
    if (!model) {
        return nullptr;
    }
    auto player = std::make_shared<Player>(animator, rig_of(model), world_.assets);
    CAIRN_TRY(player->bind(/*leniently=*/had_one || world_.loading));
    player->place_goals(world_, entity);
    return (animator.player = std::move(player)).get();
}

void Animation::for_each_player(const std::function<void(Player&)>& job) {
    // Enough work to be worth handing to another thread.
    static constexpr std::size_t share = 32;
    jobs_.for_each((players_.size() + share - 1) / share, [&](std::size_t chunk) {
        const std::span own =
            std::span(players_).subspan(chunk * share, std::min(share, players_.size() - chunk * share));
        // Thousands outgrow the caches. In so short a loop the processor waits for many misses at once.
        for (const Player* player : own) {
            player->prefetch_tracks();
        }
        for (std::size_t index = 0; index < own.size(); ++index) {
            own[std::min(index + 1, own.size() - 1)]->prefetch_pose();
            job(*own[index]);
        }
    });
}

void Animation::move_root(Entity entity, Animator& animator) const {
    const Stride& stride = animator.player->stride;
    const Vec3 velocity = Mat3(world_.transforms.world(entity)) * stride.shift / world_.dt;
    const bool is_sound = glm::length(velocity) < 1e9 && std::isfinite(stride.yaw);
    animator.root_velocity = is_sound ? velocity : Vec3(0);
    if (animator.root_moves_entity && is_sound && (stride.shift != Vec3(0) || stride.yaw != 0)) {
        Pose& pose = world_.transforms.edit(entity);
        pose.position += pose.rotation * (pose.scale * stride.shift);
        pose.rotation = glm::normalize(pose.rotation * stride.turn());
    }
}

Status Animation::step() {
    const bool reloaded = std::exchange(assets_revision_, world_.assets.revision()) != world_.assets.revision();
    Status status;
    players_.clear();
    animators_.each([&](Entity entity, Animator& animator) {
        const bool renew = reloaded && animator.player && animator.player->has_stale_clips();
        if (Result<Player*> player = player_of(entity, animator, renew); status && !player) {
            status = blame(world_, entity, "Animator", std::move(player.error()));
        }
        if (animator.player) {
            animator.player->place_goals(world_, entity);
            players_.push_back(animator.player.get());
        }
    });
    CAIRN_TRY(status);
    if (!players_.empty()) {
        for_each_player([&](Player& player) { player.step(world_.dt); });
    }

    animators_.each([&](Entity entity, Animator& animator) {
        if (!animator.player) {
            return;
        }
        if (!animator.root_joint.empty()) {
            move_root(entity, animator);
        }
        for (const auto& [event, clip, layer] : animator.player->notices) {
            const Value layer_name = layer == 0 ? Value() : animator.layers[layer - 1].name;
            messages_.push_back(event != nullptr
                                    ? Message{entity, "on_animation_event", {event->name, clip, layer_name}}
                                    : Message{entity, "on_animation_end", {clip, layer_name}});
        }
    });
    CAIRN_TRY(place_sockets());
    return follow_moved_goals();
}

Status Animation::place_sockets() {
    Status status;
    store_of<Socket>(world_).each([&](Entity entity, Socket& socket) {
        if (Status placed = place_socket(world_, entity, socket); status && !placed) {
            status = blame(world_, entity, "Socket", std::move(placed.error()));
        }
    });
    return status;
}

/// Root motion may have moved a model, and a socket a target, since the goals were placed.
Status Animation::follow_moved_goals() {
    players_.clear();
    animators_.each([&](Entity entity, Animator& animator) {
        if (animator.player && !animator.goals.empty()) {
            animator.player->place_goals(world_, entity);
            players_.push_back(animator.player.get());
        }
    });
    if (players_.empty()) {
        return {};
    }
    for_each_player([](Player& player) { player.matrices(); });
    return place_sockets();
}

Status Animation::send_events() {
    for (const auto& [entity, handler, arguments] : std::exchange(messages_, {})) {
        CAIRN_TRY(send(world_, entity, handler, arguments));
    }
    return {};
}

void Animation::interpolate(double blend) {
    players_.clear();
    animators_.each([&](Entity entity, Animator& /*animator*/) {
        if (Player* player = ready_player(entity)) {
            players_.push_back(player);
        }
    });
    if (players_.empty()) {
        return;
    }
    // A paused tick leaves the two poses as they were.
    const auto share = static_cast<float>(world_.dt > 0 ? blend : 1);
    for_each_player([&](Player& player) { player.show_between_ticks(share); });
    // What is wrong with one is told by the next tick.
    std::ignore = place_sockets();
}

Status add_animation(World& world, JobPool& jobs) {
    // Each starts after what it needs.
    CAIRN_TRY(register_part<Animator>(world, {.order = 1, .built_in = true}));
    CAIRN_TRY(register_part<Socket>(world, {.order = 2, .built_in = true}));
    world.add_service<Animation>(world, jobs);
    world.save_hooks.push_back({
        .name = "animation",
        .save = [](World& saved) -> Result<Value> { return Animation::of(saved).save(); },
        .restore =
            [](World& loaded, const SavedState& saved) {
                Animation::of(loaded).restore(saved);
                return Status();
            },
    });
    return {};
}

Status step_animation(World& world) {
    return Animation::of(world).step();
}

Status send_animation_events(World& world) {
    return Animation::of(world).send_events();
}

void interpolate_animation(World& world, double blend) {
    Animation::of(world).interpolate(blend);
}

std::optional<ShownPose> shown_pose(const World& world, Entity entity) {
    const auto* animation = world.service<Animation>();
    Player* player = animation != nullptr ? animation->ready_player(entity) : nullptr;
    return player != nullptr ? std::optional(player->shown(world.frame_undo.has_value())) : std::nullopt;
}

std::vector<Entity> animated_entities(const World& world) {
    return world.service<Animation>() != nullptr ? owners_of(store_of<Animator>(world)) : std::vector<Entity>();
}

} // namespace cairn
