#pragma once

#include <cairn/assets/library.hpp>

namespace cairn {

/// The kinds of asset that have this ID, of which there is at least one. A piece's file is loaded to tell. A clip
/// counts as a model.
Result<std::vector<AssetKind>> kinds_named(AssetLibrary& assets, const std::string& id);

Result<Asset<void>> load_asset(AssetLibrary& assets, AssetKind kind, const std::string& id);

} // namespace cairn
