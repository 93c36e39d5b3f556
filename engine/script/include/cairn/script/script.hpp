#pragma once

#include <cairn/sim/settings.hpp>

namespace cairn {

struct ScriptOptions {
    /// Seconds that Lua may run without returning before the process is ended; zero for no limit.
    double timeout = 0;
    /// `off` interprets everything, and `log` lists compiled traces on standard error. Results are the same.
    enum class Jit { on, off, log } jit = Jit::on;
    /// Outputs each line of `print`. If empty, lines go to standard output.
    std::function<void(std::string_view)> print;
    /// Is also called with each line, whatever the output is.
    std::function<void(std::string_view)> on_print;
    /// Whether to track what `reload_game` needs. Results are the same until that is called.
    bool live = false;
    /// Is called with the error, on another thread, just before a timeout ends the process.
    std::function<void(const std::string&)> on_timeout;
    /// A hash of the game's files as they are now. A save that has another is from before a patch.
    std::function<std::uint64_t()> files_hash;
    /// Sets up another world as this one was, with assets of its own, and lends it to `use`. Without it, a patch
    /// reaches an old save only through functions, defaults and prefabs.
    std::function<Status(const std::function<Status(World&, const Settings&)>& use)> with_new_world;
};

/// Starts Lua for a world whose C++ parts and functions are all registered, and adds the built-in Lua parts.
Status add_script(World& world, ScriptOptions options);

/// Runs a file of the game, given relative to its folder, unless `require` already has.
Status run_script(World& world, const std::string& file);

/// Checks a file of the game for syntax errors, without running it.
Status compile_script(World& world, const std::string& file);

/// Runs Lua source that is not a file of the game. `name` appears in errors, and `arguments` are its `...`.
Status run_source(World& world, const std::string& name, std::string_view source, List arguments);

/// Runs a line typed at a console, as an expression if it is one, and returns its results as text.
Result<std::string> evaluate(World& world, const std::string& line, Entity it);

/// Whether `load_game` runs this file before the start scene.
bool is_part_file(std::string_view file);

/// Runs `parts/*.lua`, spawns the start scene, and runs `main.lua`.
Status load_game(World& world, const Settings& settings);

/// Between ticks of a `live` game: reloads the assets, scenes and scripts whose files have changed. `files` lists the
/// changed scripts. Whatever fails to reload stays unchanged. Returns those errors, except the ones in
/// `AssetLibrary::problems`.
Result<std::vector<Error>> reload_game(World& world, const std::vector<std::string>& files);

/// Whether the state hash last met a table twice in this type's fields, or one nested very deep.
bool has_linked_tables(const PartStore& store);

/// The Lua interface as a definition file for lua-language-server.
std::string lua_definitions(const World& world);

/// The Lua interface and the settings, as a Markdown page.
std::string markdown_reference(const World& world);

} // namespace cairn
