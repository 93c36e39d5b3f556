#pragma once

#include <cairn/runner/run.hpp>

namespace cairn {

struct PackOptions {
    std::filesystem::path out;
    bool is_for_windows = false;
    /// Empty for the one beside this program.
    std::filesystem::path player;
};

/// `cairn pack`: checks the game, then writes a folder with its pack, the player and the player's libraries.
Status pack_game(const RunOptions& game, const PackOptions& options);

} // namespace cairn
