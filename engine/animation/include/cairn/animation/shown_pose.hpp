#pragma once

#include <cairn/assets/models/model_data.hpp>
#include <cairn/world/world.hpp>

namespace cairn {

/// `Affine` in floats.
using JointMatrix = glm::mat4x3;

/// An Animator's pose, as the renderer takes it. It is good until the world next changes.
struct ShownPose {
    const ModelData* model = nullptr;
    /// Each node's transform into the model's space.
    std::span<const JointMatrix> nodes;
    std::span<const float> morph_weights;
    /// For each node, the index of its first weight in `morph_weights`.
    std::span<const std::uint32_t> first_morphs;
};

/// Nothing if the entity has no Animator that is posing the model that it has now.
std::optional<ShownPose> shown_pose(const World& world, Entity entity);

/// The entities that have an Animator.
std::vector<Entity> animated_entities(const World& world);

} // namespace cairn
