#pragma once

#include <cairn/runner/run.hpp>

namespace cairn {

/// The whole of a shipped game's program: it plays the pack that lies beside it, with the flags of `cairn run`.
int run_player(int argument_count, char** arguments, SetUp set_up);

} // namespace cairn
