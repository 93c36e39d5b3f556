#pragma once

#include <cairn/runner/run.hpp>

namespace cairn {

/// `cairn check --saves`: loads each save in a folder into the game as it is now, and plays it for a second. It logs
/// what a save loses, and returns true if all loaded and played. It writes nothing to the folder.
bool check_saves(const RunOptions& game, const std::filesystem::path& folder);

} // namespace cairn
