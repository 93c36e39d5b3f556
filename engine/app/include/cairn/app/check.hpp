#pragma once

#include <cairn/assets/library.hpp>
#include <cairn/world/spawn.hpp>

namespace cairn {

/// How the tool opens a folder of assets: with every importer and the user's cache.
LibraryOptions library_options(const std::filesystem::path& root, JobPool& jobs);

/// `cairn check`: tells of every error that it can find in a game without playing it, each once. It loads every asset,
/// tries every scene, compiles every script, runs them as far as the first tick, and looks up the IDs that they spell.
void check_game(const std::filesystem::path& folder, Pinning pinning, const Report& report);

} // namespace cairn
