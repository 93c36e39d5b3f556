#pragma once

#include <cairn/sim/settings.hpp>

namespace cairn {

/// What machines compare, or take from the host, before they play together.
struct GameDescription {
    /// See `engine_build`.
    std::string engine;
    std::uint64_t seed = 0;
    Settings settings;
    /// A hash of each file but cairn.json, by its path.
    std::map<std::string, std::uint64_t> files;
};

/// The host's settings, with those of `own` that make no difference to the game: its window, graphics and controls.
Settings adopted_settings(Settings host, const Settings& own);

/// Fails with the first file that differs.
Status check_same_files(const GameDescription& host, const GameDescription& own);

} // namespace cairn
