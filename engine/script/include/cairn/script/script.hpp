#pragma once

#include <cairn/sim/settings.hpp>

namespace cairn {

struct ScriptOptions {
    /// Seconds that Lua may run without returning before the process is ended; zero for no limit.
    double timeout = 0;
    /// `off` interprets everything, and `log` lists compiled traces on standard error. Results are the same.
    enum class Jit { on, off, log } jit = Jit::on;
    /// Takes each line of `print`. Standard output if empty.
    std::function<void(std::string_view)> print;
};

/// Starts Lua for a world whose C++ parts and functions are all registered, and adds the built-in Lua parts.
Status add_script(World& world, ScriptOptions options);

/// Runs a file of the game, given relative to its folder, unless `require` already has.
Status run_script(World& world, const std::string& file);

/// Runs `parts/*.lua`, spawns the start scene, and runs `main.lua`.
Status load_game(World& world, const Settings& settings);

/// The Lua interface as a definition file for lua-language-server.
std::string lua_definitions(const World& world);

/// The same, and the settings, as a Markdown page.
std::string markdown_reference(const World& world);

} // namespace cairn
