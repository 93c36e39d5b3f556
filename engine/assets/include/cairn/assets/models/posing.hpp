#pragma once

#include <cairn/assets/models/model_data.hpp>

namespace cairn {

/// Where a model's nodes are, and how far its morphs are applied. By node.
struct ModelPose {
    std::vector<Pose> locals;
    std::vector<std::vector<float>> morph_weights;
};

/// As the file has it.
ModelPose rest_pose(const ModelData& model);

/// Each node's transform into the model's space.
std::vector<Affine> node_transforms(const ModelData& model, const ModelPose& pose);

/// For each joint of a skin, from the mesh's space into the model's.
std::vector<Affine> joint_transforms(const ModelData::Skin& skin, std::span<const Affine> nodes);

/// A plain mesh, with the morphs and then the joints applied. Either list may be empty.
Mesh deform(const Mesh& mesh, std::span<const float> morph_weights, std::span<const Affine> joints);

/// A primitive as it stands in a pose.
struct PosedPrimitive {
    /// -1 for a mesh by itself.
    int node = -1;
    const ModelData::Primitive* primitive = nullptr;
    /// Null if no morph or joint changes the primitive's mesh.
    std::shared_ptr<const Mesh> deformed;
    /// Into the model's space.
    Affine transform{1};
    /// The part of that which leads into the node's.
    Affine in_node{1};

    const Mesh& mesh() const { return deformed ? *deformed : primitive->mesh; }
};

/// All that a model draws in a pose, with an item for each instance. `wanted` picks nodes; all if it is empty.
std::vector<PosedPrimitive> pose_model(const ModelData& model, const ModelPose& pose,
                                       const std::function<bool(int node)>& wanted = {});

} // namespace cairn
