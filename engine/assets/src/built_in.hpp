#pragma once

#include <cairn/assets/kinds.hpp>
#include <cairn/assets/loaded.hpp>

namespace cairn {

/// The `core:` assets.
std::vector<std::string> built_in_ids(AssetKind kind);

/// Nothing if the ID is not that of a built-in model.
std::optional<Mesh> make_built_in_mesh(const std::string& id);

// What stands in for an asset that failed: unlit, in magenta and black squares.

Image placeholder_image();
LoadedMaterial placeholder_material();
LoadedModel placeholder_model();

} // namespace cairn
