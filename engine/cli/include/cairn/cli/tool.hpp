#pragma once

#include <cairn/runner/run.hpp>

namespace cairn {

/// The whole of the `cairn` program. See docs/tool.md.
int run_tool(int argument_count, char** arguments, SetUp set_up);

} // namespace cairn
