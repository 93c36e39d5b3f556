#pragma once

#include "fbx_document.hpp"

#include <cairn/assets/models/model_data.hpp>

namespace cairn::fbx {

/// A model that is being converted, and the file's objects behind it.
struct Scene {
    const Document& document;
    ModelData& model;
    /// The `Model` of each node; null for the root.
    std::vector<const Record*> objects;
    /// For each group, the `BlendShapeChannel` of each morph.
    std::map<int, std::vector<const Record*>> morphs;
};

/// Sets each node's pose and bakes the clips. It may add nodes, after all the others.
void bake_animation(Scene& scene);

/// Degrees about X, Y and Z, in the order that `RotationOrder` numbers.
Quat rotation_of(const Vec3& degrees, int order = 0);

} // namespace cairn::fbx
