#pragma once

#include <cairn/runner/run.hpp>

namespace cairn {

/// The `main` of a shipped game: it plays the pack in the program's folder, with the flags of `cairn run`.
int run_player(int argument_count, char** arguments, SetUp set_up);

} // namespace cairn
