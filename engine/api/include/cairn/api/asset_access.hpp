#pragma once

#include <cairn/assets/library.hpp>
#include <cairn/world/world.hpp>

// Which assets the code that is running may read and change.
namespace cairn {

/// Fails for a local asset in shared code.
inline Status check_asset_read(const World& world, const std::string& id) {
    return is_local_asset(id) && world.access == Access::shared
               ? fail("shared code cannot read '{}', which local code made", id)
               : Status();
}

/// Fails for a shared asset in local code.
inline Status check_asset_edit(const World& world, const std::string& id) {
    return running_side(world) == Side::local && !is_local_asset(id)
               ? fail("local code cannot change the shared asset '{}': change a copy of it", id)
               : Status();
}

/// Replaces all of a material's fields, if the running code may.
Status set_whole_material(const Self& self, const AssetId& id, Material material);

template <class T>
Result<Asset<T>> read_asset(const World& world, const std::string& id) {
    CAIRN_TRY(check_asset_read(world, id));
    return world.assets.load<T>(id);
}

} // namespace cairn
