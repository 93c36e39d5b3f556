#pragma once

#include "process.hpp"

#include <cairn/schema/json.hpp>

namespace cairn {

/// A game's folder, another for what the tool writes, and the tool run to its end.
class CommandTest : public testing::Test {
protected:
    struct Ended {
        int code = 0;
        /// Both streams.
        std::string said;
    };

    Ended call(const std::string& arguments, const std::string& environment = "") const {
        Process process(fmt("{} {} {}", environment, tool, arguments));
        const int code = process.wait(patience);
        return {code, process.out() + process.log()};
    }

    std::string file(const std::string& name) const { return shell_word(output.path() / name); }

    std::string run_line(const std::string& flags) const {
        return fmt("run {} --headless --saves {} {}", shell_word(played), file("saves"), flags);
    }

    Ended run(const std::string& flags, const std::string& environment = "") const {
        return call(run_line(flags), environment);
    }

    /// At the end of a run that must succeed.
    std::string hash_of(const std::string& flags, const std::string& environment = "") const {
        const Ended ended = run(fmt("{} --stats {}", flags, file("stats.json")), environment);
        EXPECT_EQ(ended.code, 0) << flags << "\n" << ended.said;
        const Value stats = ok(parse_json(ok(read_text(output.path() / "stats.json")), "stats"));
        return stats.find("state_hash")->as<std::string>();
    }

    void copy_in(const std::filesystem::path& folder) const {
        std::filesystem::copy(folder, game.path(), std::filesystem::copy_options::recursive);
    }

    TempFolder game;
    TempFolder output;
    std::filesystem::path played = game.path();
    /// For a whole command, which may play a game through.
    std::chrono::seconds patience = 4 * usual_patience;
};

inline const std::filesystem::path test_files = std::filesystem::path(CAIRN_ROOT) / "apps/tests";

} // namespace cairn
