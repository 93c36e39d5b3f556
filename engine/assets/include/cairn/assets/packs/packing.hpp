#pragma once

#include <cairn/assets/library.hpp>
#include <cairn/assets/packs/pack.hpp>

namespace cairn {

/// Where each file of each package is, by its path from the game's folder.
std::map<std::string, std::filesystem::path> source_files(const AssetLibrary& assets);

/// Writes all that a library opened on the pack needs in order to give what this one does: the catalog, every asset
/// imported, the settings, and the scripts outside `tests/`.
Status pack_assets(AssetLibrary& assets, PackWriter& writer);

} // namespace cairn
