#pragma once

#include <cairn/assets/importers.hpp>

#include <assimp/scene.h>

namespace cairn {

/// Converts Assimp's scene to the form that model_readers.hpp describes.
Result<ModelData> convert_scene(const aiScene& scene, const ModelSource& source);

/// Reads from the file itself what Assimp 6.0 loses or gets wrong: the curves between keys, pivots, geometric
/// transforms, how scale is inherited, bind matrices, maps, and each instance's materials. `model` has
/// Assimp's nodes, breadth first, and no materials or clips.
Status repair_fbx(const aiScene& scene, const ModelSource& source, ModelData& model);

inline Vec3 to_vec3(const aiVector3D& vector) {
    return {vector.x, vector.y, vector.z};
}

} // namespace cairn
