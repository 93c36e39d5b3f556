#pragma once

#include <cairn/assets/importers.hpp>

namespace cairn {

// A reader gives metres, +Y up and UVs from the top left, and leaves the rest to `import_model`: nodes may be in any
// order, names empty or repeated (except those of pictures, which maps refer to), normals zero, weights not normalised,
// and tangents and bounds missing. Nothing that it gives is trusted.

Result<ModelData> read_gltf(const ModelSource& source);

/// FBX, 3DS, OBJ and DAE, through Assimp in a child process.
Result<ModelData> read_with_assimp(const ModelSource& source);

/// Turns and scales a whole model about its origin, leaving no trace of that in its nodes: vertices, poses, skins and
/// clips are all rewritten. `axes` is a rotation by quarter turns.
void convert_space(ModelData& model, const Mat3& axes, double scale);

} // namespace cairn
