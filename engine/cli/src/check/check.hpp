#pragma once

#include <cairn/runner/run.hpp>

namespace cairn {

/// `cairn check`: logs, once each, every error that can be found in a game without playing it, and returns true if
/// there was none. It loads every asset, tries every scene, compiles every script, runs the scripts as far as the first
/// tick, and looks up the asset IDs that they contain.
bool check_game(const RunOptions& game, ManifestUpdate manifest_update);

} // namespace cairn
