#pragma once

#include <cairn/assets/library.hpp>

namespace cairn {

struct LoadedAsset {
    AssetKind kind = AssetKind::image;
    std::string id;
    /// Handles to it, apart from this one: parts, other assets, and the game's own hold.
    long users = 0;
    /// Of pixels, vertices, heights or text. Meshes count once for each model that has them.
    std::size_t bytes = 0;
    Asset<void> asset;
};

/// By kind, then ID. They stay loaded while the result is kept.
std::vector<LoadedAsset> loaded_assets(const AssetLibrary& library);

} // namespace cairn
