#pragma once

// For code that runs before any shared library is initialised, and so cannot use the standard library's streams.

#include <string_view>

#include <unistd.h>

/// Calls `function` before the static initialisers of every library. Use it once in a file.
#define CAIRN_RUN_BEFORE_LIBRARIES(function)                                                                           \
    [[gnu::used, gnu::section(".preinit_array")]] void (*const run_before_libraries)() = function

namespace cairn::os {

/// Writes the message to standard error, and exits with code 1.
[[noreturn]] inline void fail_before_libraries(std::string_view message) {
    [[maybe_unused]] const auto written = write(STDERR_FILENO, message.data(), message.size());
    _exit(1);
}

} // namespace cairn::os
