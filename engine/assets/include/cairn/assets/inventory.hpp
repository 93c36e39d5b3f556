#pragma once

#include <cairn/assets/library.hpp>

namespace cairn {

struct LoadedAsset {
    const AssetType* type = nullptr;
    std::string id;
    /// Handles to it, apart from this one: parts, other assets, and the game's own, if it retains it.
    long users = 0;
    /// The size of its pixels, vertices, heights or text. Meshes count once for each model that has them.
    std::size_t bytes = 0;
    Asset<void> asset;
};

/// By type, then ID. They stay loaded while the result is held.
std::vector<LoadedAsset> loaded_assets(const AssetLibrary& library);

/// The same assets in no order, which is quicker.
std::vector<Asset<void>> hold_loaded_assets(const AssetLibrary& library);

} // namespace cairn
