#pragma once

#include <cairn/assets/library.hpp>
#include <cairn/world/world.hpp>

namespace cairn {

/// Makes `image` what a part's field names, or null for an empty ID. On failure it stays as it was.
inline Status load_image(World& world, const AssetId& id, IfMissing missing, Asset<Image>& image) {
    Result<Asset<Image>> loaded = id.text.empty() ? nullptr : world.assets.image(id.text, missing);
    CAIRN_TRY(loaded);
    image = std::move(*loaded);
    return {};
}

} // namespace cairn
