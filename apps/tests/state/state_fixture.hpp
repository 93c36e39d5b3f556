#pragma once

#include "command_fixture.hpp"

namespace cairn {

/// For games that save to the slot `s`.
class StateTest : public CommandTest {
protected:
    StateTest() {
        game.write("cairn.json", R"({"save_folder": "state", "input": {"actions": {"jump": ["space"]}}})");
        // `at(tick, action)` runs in every run that passes that tick, loaded or not.
        game.write("parts/at.lua", R"(
            function at(tick, action)
              cairn.start(function() cairn.wait_ticks(tick) action() end)
            end)");
    }

    /// What a run prints, warnings included. It must succeed.
    std::string play(const std::string& flags) const {
        const CommandResult result = run(flags);
        EXPECT_EQ(result.code, 0) << flags << "\n" << result.text;
        return result.text;
    }

    std::string play(std::string_view main, const std::string& flags) const {
        game.write("main.lua", main);
        return play(flags);
    }

    /// The game saves in tick 3. It must print `expected` in ticks 4 to 10 whether it is unbroken, loaded in a new
    /// process or rolled back at every tick.
    void expect_after_save(const std::string& main, const std::string& expected) const {
        game.write("main.lua", main + "\nat(3, function() cairn.save('s') end)");
        for (const char* flags : {"--ticks 10", "--ticks 7 --load s", "--ticks 10 --sync-test 3"}) {
            EXPECT_EQ(play(flags), expected) << flags;
        }
    }
};

} // namespace cairn
