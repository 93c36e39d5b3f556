#pragma once

#include "process.hpp"

#include <cairn/schema/json.hpp>

namespace cairn {

/// Runs the tool to completion, with one folder for the game and another for the tool's output.
class CommandTest : public testing::Test {
protected:
    struct CommandResult {
        int code = 0;
        /// Standard output, then standard error.
        std::string text;
    };

    CommandResult call(const std::string& arguments, const std::string& environment = "") const {
        Process process(fmt("{} {} {}", environment, tool, arguments));
        const int code = process.wait(timeout);
        return {code, process.out() + process.log()};
    }

    std::string file(const std::string& name) const { return shell_quote(output.path() / name); }

    std::string run_line(const std::string& flags) const {
        return fmt("run {} --headless --saves {} {}", shell_quote(game_path), file("saves"), flags);
    }

    CommandResult run(const std::string& flags, const std::string& environment = "") const {
        return call(run_line(flags), environment);
    }

    /// The state hash at the end of a run, which must succeed.
    std::string hash_of(const std::string& flags, const std::string& environment = "") const {
        const CommandResult result = run(fmt("{} --stats {}", flags, file("stats.json")), environment);
        EXPECT_EQ(result.code, 0) << flags << "\n" << result.text;
        const Value stats = ok(parse_json(ok(read_text(output.path() / "stats.json")), "stats"));
        return stats.find("state_hash")->as<std::string>();
    }

    void copy_into_game(const std::filesystem::path& folder) const {
        std::filesystem::copy(folder, game.path(), std::filesystem::copy_options::recursive);
    }

    TempFolder game;
    TempFolder output;
    std::filesystem::path game_path = game.path();
    /// The limit for one command, which may play an entire game.
    std::chrono::seconds timeout = 4 * default_timeout;
};

inline const std::filesystem::path test_files = std::filesystem::path(CAIRN_ROOT) / "apps/tests";

/// Those that are written in Lua.
inline std::vector<std::string> example_names() {
    std::vector<std::string> names;
    for (const std::string& file : list_files(examples, 2)) {
        if (std::filesystem::path(file).parent_path().parent_path().empty() && file.ends_with("/main.lua")) {
            names.push_back(file.substr(0, file.find('/')));
        }
    }
    return names;
}

} // namespace cairn
