#pragma once

#include <cairn/runner/run.hpp>

namespace cairn {

/// `cairn pack`: checks the game, then writes a folder with its pack, the player and the player's libraries.
Status pack_game(const RunOptions& game, const std::filesystem::path& out);

} // namespace cairn
