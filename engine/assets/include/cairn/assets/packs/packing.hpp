#pragma once

#include <cairn/assets/library.hpp>
#include <cairn/assets/packs/pack.hpp>

#include <set>

namespace cairn {

/// The game's scripts outside `tests/`, and those in it whose names as modules one of them spells out.
std::set<std::string> shipped_scripts(const AssetLibrary& assets);
/// Where each file of each package is, by its path from the game's folder.
std::map<std::string, std::filesystem::path> source_files(const AssetLibrary& assets);
/// The labels of those that are assets of a type.
std::set<std::string> listed_files(const AssetLibrary& assets, const AssetType& type);

/// Writes all that a library opened on the pack needs in order to give what this one does: the catalog, every asset
/// imported, the settings, and the `shipped_scripts`.
Status pack_assets(AssetLibrary& assets, PackWriter& writer);

} // namespace cairn
