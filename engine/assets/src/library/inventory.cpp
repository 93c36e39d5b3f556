#include <cairn/assets/inventory.hpp>

#include "loader.hpp"

namespace cairn {

std::vector<LoadedAsset> loaded_assets(const AssetLibrary& library) {
    std::vector<LoadedAsset> all;
    for (const AssetType* type : asset_types()) {
        AssetCache<void>& cache = library.loader().cache(*type);
        for (const std::string& id : cache.ids()) {
            const std::weak_ptr<void>& weak = cache.find(id)->asset;
            const long users = weak.use_count();
            const Asset<void> asset = weak.lock();
            all.push_back({type, id, users, type->size(asset.get()), asset});
        }
    }
    return all;
}

std::vector<Asset<void>> hold_loaded_assets(const AssetLibrary& library) {
    std::vector<Asset<void>> held;
    for (const AssetType* type : asset_types()) {
        library.loader().cache(*type).hold_all(held);
    }
    return held;
}

} // namespace cairn
