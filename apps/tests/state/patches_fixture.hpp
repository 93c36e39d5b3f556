#pragma once

#include "state_fixture.hpp"

namespace cairn {

class Patches : public StateTest {
protected:
    using Edits = std::vector<std::pair<std::string, std::string>>;

    /// Plays to tick 3 and saves. `report`, a global function of the game, is called after each load.
    void save(const std::string& main) const {
        game.write("parts/reporter.lua", R"(
            cairn.part("Reporter").on_load = function() if report then report() end end
            cairn.spawn { Reporter = {} }
            at(3, function() cairn.save("s") end))");
        play(main, "--ticks 3");
    }

    void edit(const std::string& name, const Edits& edits) const {
        std::string text = ok(read_text(game.path() / name));
        for (const auto& [from, to] : edits) {
            ASSERT_TRUE(contains(text, from));
            text.replace(text.find(from), from.size(), to);
        }
        game.write(name, text);
    }

    std::string load_after(const Edits& edits, int ticks = 0) const {
        edit("main.lua", edits);
        return play(fmt("--load s --ticks {}", ticks));
    }
};

} // namespace cairn
