#pragma once

#include <cairn/assets/importers.hpp>

namespace cairn {

/// Reads a glTF, GLB, FBX, 3DS, OBJ or DAE file, then checks it, applies the settings and optimises its meshes. Takes
/// untrusted bytes.
Result<ModelData> import_model(const ModelSource& source, const ModelSettings& settings);

/// `import_image`, `import_model`, `import_heightmap` and `read_orientation`.
Importers all_importers();

} // namespace cairn
