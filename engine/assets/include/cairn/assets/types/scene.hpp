#pragma once

#include <cairn/schema/value.hpp>

namespace cairn {

class AssetType;

/// The description of an entity, as `spawn` takes it: a scene file, or else a model file's nodes as entities.
struct SceneAsset {
    Value description;
    /// The IDs in it, for `preload`.
    std::vector<std::string> mentions;
    std::uint32_t revision = 0;

    static const AssetType& asset_type();
};

} // namespace cairn
