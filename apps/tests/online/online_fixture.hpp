#pragma once

#include "command_fixture.hpp"

#include <regex>

namespace cairn {

/// Machines that are processes, on loopback. The game is `games/online`.
class OnlineTest : public CommandTest {
protected:
    OnlineTest() { copy_into_game(test_files / "games/online"); }

    /// `name` is that of its stats, its saves and its cache.
    std::unique_ptr<Process> start(const std::string& name, const std::string& command) const {
        return std::make_unique<Process>(fmt("CAIRN_CACHE={} {} --threads 1 --saves {} --stats {}",
                                             file(name + " cache"), command, file(name + " saves"),
                                             file(name + ".json")));
    }

    std::string run_command() const { return fmt("{} run {} --headless", tool, shell_quote(game_path)); }

    /// Waits until a host listens, and notes where.
    std::unique_ptr<Process> listening(std::unique_ptr<Process> process) {
        EXPECT_TRUE(process->prints("hosting on "));
        address = found_in(process->log(), "hosting on (\\S+),");
        return process;
    }

    std::unique_ptr<Process> host(const std::string& flags) {
        return listening(start("host", fmt("{} --host 127.0.0.1:0 --code secret {}", run_command(), flags)));
    }

    std::unique_ptr<Process> guest(const std::string& name, const std::string& flags) const {
        return start(name, fmt("{} --join {} --code secret {}", run_command(), address, flags));
    }

    /// Waits for a machine to end well with no mismatch, and returns its stats.
    Value finished(Process& process, const std::string& name) const {
        EXPECT_EQ(process.wait(timeout), 0) << name << "\n" << process.log();
        EXPECT_FALSE(contains(process.log(), "differs from the host's"));
        return stats_of(name);
    }

    Value stats_of(const std::string& name) const {
        return ok(parse_json(ok(read_text(output.path() / (name + ".json"))), name));
    }

    static std::string hash_in(const Value& stats) { return stats.find("state_hash")->as<std::string>(); }

    static std::string found_in(const std::string& text, const char* pattern) {
        std::smatch match;
        return std::regex_search(text, match, std::regex(pattern)) ? match[1].str() : "";
    }

    /// Makes every machine print `second N` once each second is confirmed.
    void print_seconds() const {
        game.write("parts/seconds.lua",
                   "local count = 0 cairn.every(1, function() count = count + 1 print('second ' .. count) end)");
    }

    std::string address;
};

} // namespace cairn
