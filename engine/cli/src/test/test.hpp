#pragma once

#include <cairn/runner/run.hpp>

namespace cairn {

/// The flags of `cairn test`.
struct TestOptions {
    /// Only its folder, threads, JIT mode and C++ parts are used.
    RunOptions run;
    /// Runs only the tests whose `file: name` contains this, ignoring case.
    std::string filter;
    /// Stores each screenshot instead of comparing it.
    bool update = false;
    std::filesystem::path junit;
};

/// Runs a game's `tests/*_test.lua`, reports on standard output, and returns the process's exit code.
int test_game(const TestOptions& options);

} // namespace cairn
