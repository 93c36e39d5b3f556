#pragma once

#include <cairn/assets/model_data.hpp>

#include <assimp/scene.h>

namespace cairn {

/// What a reader gives (see readers.hpp), from what Assimp made of a file with this extension.
Result<ModelData> convert_scene(const aiScene& scene, std::string_view extension);

void convert_materials(const aiScene& scene, ModelData& model);

/// Assimp spreads an FBX node's pivots and offsets over a chain of helper nodes above it. This makes one node of each
/// chain again, with its clips, and moves each geometric transform, which children must not inherit, to the mesh alone.
void merge_pivots(ModelData& model);

inline Vec3 to_vec3(const aiVector3D& vector) {
    return {vector.x, vector.y, vector.z};
}

} // namespace cairn
