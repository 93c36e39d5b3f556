#pragma once

#include <cairn/assets/model_data.hpp>

#include <assimp/scene.h>

namespace cairn {

/// What a reader gives (see readers.hpp), from what Assimp made of a file with this extension.
Result<ModelData> convert_scene(const aiScene& scene, std::string_view extension, std::string_view bytes);

/// Appends to the model's materials and pictures.
void add_materials(const aiScene& scene, std::span<const aiMaterial* const> materials, ModelData& model);

/// Reads from the file itself what Assimp 6.0 loses or gets wrong: the curves between keys, pivots, geometric
/// transforms, how scale is inherited, bind matrices, and each instance's materials. `model` has Assimp's nodes,
/// breadth first, and no clips.
Status mend_fbx(const aiScene& scene, std::string_view bytes, ModelData& model);

inline Vec3 to_vec3(const aiVector3D& vector) {
    return {vector.x, vector.y, vector.z};
}

} // namespace cairn
