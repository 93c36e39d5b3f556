#pragma once

#include <cairn/runner/run.hpp>
#include <cairn/scene/spawn.hpp>

namespace cairn {

/// `cairn check`: tells of every error that it can find in a game without playing it, each once. It loads every asset,
/// tries every scene, compiles every script, runs them as far as the first tick, and looks up the IDs that they spell.
void check_game(const RunOptions& game, Pinning pinning, const Report& report);

} // namespace cairn
