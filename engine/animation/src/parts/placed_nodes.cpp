#include <cairn/animation/placed_nodes.hpp>

#include "system.hpp"

#include <cairn/schema/field.hpp>

namespace cairn {

const Record& PlacedNode::schema() {
    static const Record record{
        "PlacedNode",
        "Where a Ragdoll or a Vehicle holds one of a model's nodes.",
        {
            field<&PlacedNode::node>("node", "Its index in the model's file.", {.range = Range{0, 1e9}}),
            field<&PlacedNode::position>("position", "In the space of what holds it.",
                                         {.unit = "m", .range = Range{-1e15, 1e15}}),
            field<&PlacedNode::rotation>("rotation", "In the same space."),
        },
    };
    return record;
}

Asset<ModelData> model_data_of(const World& world, Entity entity) {
    return world.service<AnimationSystem>() != nullptr ? AnimationSystem::of(world).source_of(entity) : nullptr;
}

std::vector<Affine> rest_transforms(const ModelData& model) {
    std::vector<Affine> transforms;
    transforms.reserve(model.nodes.size());
    for (const ModelData::Node& node : model.nodes) {
        transforms.push_back(compose(node.parent < 0 ? Affine(1) : transforms[node.parent], to_affine(node.pose)));
    }
    return transforms;
}

Status ensure_animator(World& world, Entity entity) {
    NativeStore<Animator>& animators = store_of<Animator>(world);
    if (animators.has(entity) || world.loading) {
        return {};
    }
    CAIRN_TRY(animators.add(entity));
    return start_parts(world, std::array{NewPart{entity, &animators}});
}

Result<std::span<const JointMatrix>> posed_nodes(World& world, Entity entity, bool with_placed) {
    Animator* animator = store_of<Animator>(world).find(entity);
    const Result<AnimationPlayer*> player =
        animator != nullptr ? AnimationSystem::of(world).player_of(entity, *animator) : nullptr;
    return player.transform([&](AnimationPlayer* found) {
        return found == nullptr ? std::span<const JointMatrix>()
               : with_placed    ? found->matrices()
                                : found->animated_matrices();
    });
}

void place_nodes(World& world, Entity entity, std::span<const PlacedNode> nodes) {
    if (Animator* animator = store_of<Animator>(world).find(entity)) {
        animator->placed.assign(nodes.begin(), nodes.end());
        animator->placed_weight = 1;
        animator->placed_fade = 0;
        AnimationSystem::of(world).follow_placed(entity);
    }
}

void release_nodes(World& world, Entity entity, double seconds) {
    if (Animator* animator = store_of<Animator>(world).find(entity)) {
        animator->placed_fade = seconds;
        if (seconds == 0) {
            animator->placed.clear();
        }
        AnimationSystem::of(world).follow_placed(entity);
    }
}

void skip_pose_interpolation(World& world, Entity entity) {
    if (AnimationPlayer* player = AnimationSystem::of(world).ready_player(entity)) {
        player->skip_interpolation();
    }
}

void AnimationSystem::follow_placed(Entity entity) {
    mark_changed(entity);
    placed_.push_back(entity);
    if (AnimationPlayer* player = ready_player(entity)) {
        player->invalidate();
    }
}

Status AnimationSystem::follow_placed_nodes() {
    if (placed_.empty()) {
        return {};
    }
    players_.clear();
    for (const Entity entity : placed_) {
        // A tick that is run again is not shown, so it poses only what is asked for.
        if (AnimationPlayer* player = world_.rerunning ? nullptr : ready_player(entity)) {
            players_.push_back(player);
        }
    }
    placed_.clear();
    std::ranges::sort(players_);
    players_.erase(std::ranges::unique(players_).begin(), players_.end());
    for_each_player([](AnimationPlayer& player) { player.matrices(); });
    return place_all_sockets();
}

Status follow_placed_nodes(World& world) {
    return world.service<AnimationSystem>() != nullptr ? AnimationSystem::of(world).follow_placed_nodes() : Status();
}

} // namespace cairn
