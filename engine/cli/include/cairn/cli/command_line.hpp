#pragma once

#include <cairn/runner/run.hpp>

namespace cairn {

/// The `main` function of the `cairn` program: parses the arguments and runs a command. See docs/tool.md.
int run_command_line(int argument_count, char** arguments, SetUp set_up);

} // namespace cairn
