#pragma once

#include <cairn/assets/library.hpp>
#include <cairn/core/jobs.hpp>
#include <cairn/script/script.hpp>

namespace cairn {

/// How to run a game: the flags of `cairn run`.
struct RunOptions {
    std::filesystem::path folder = ".";
    bool headless = false;
    /// Headless: whether to draw every tick.
    bool render = false;
    std::optional<std::int64_t> ticks;
    std::uint64_t seed = 0;
    /// Zero for one for each core.
    int threads = 0;
    /// In place of the size in cairn.json.
    std::optional<glm::ivec2> size;
    std::filesystem::path screenshot;
    std::filesystem::path stats;
    ScriptOptions::Jit jit = ScriptOptions::Jit::on;
    /// Registers a game's own C++ parts and functions, before any script runs.
    std::function<Status(World&)> set_up;

    // For a tool that shows what is in the folder, and leaves its assets.json alone.

    /// Runs in place of the game's scripts and start scene.
    std::function<Status(World&)> start;
    /// See `LibraryOptions::lone_file`.
    std::string lone_file;
    Value lone_import;
    /// In place of the one in cairn.json.
    std::string title;
};

/// Runs the game to its end, logs any error, and returns the process's exit code.
int run_game(const RunOptions& options);

} // namespace cairn
