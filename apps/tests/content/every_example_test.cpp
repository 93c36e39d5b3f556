// Tests that every example must pass. CAIRN_TICKS sets the length of the random runs.
#include "command_fixture.hpp"

namespace cairn {
namespace {

class EveryExample : public CommandTest, public testing::WithParamInterface<std::string> {
protected:
    EveryExample() {
        // Side by side, since one may name another as a package.
        std::filesystem::copy(examples, game.path(), std::filesystem::copy_options::recursive);
        game_path = game.path() / GetParam();
    }
};

std::vector<std::string> example_names() {
    std::vector<std::string> names;
    for (const std::string& file : list_files(examples, 2)) {
        if (std::filesystem::path(file).parent_path().parent_path().empty() && file.ends_with("/main.lua")) {
            names.push_back(file.substr(0, file.find('/')));
        }
    }
    return names;
}

TEST_P(EveryExample, PassesItsOwnTests) {
    const CommandResult result = call("test " + shell_quote(game_path));
    EXPECT_EQ(result.code, 0) << result.text;
}

TEST_P(EveryExample, PlaysIdenticallyOnAnyThreadsWithOrWithoutTheJitAndFma) {
    constexpr int default_ticks = 400;
    const char* requested = std::getenv("CAIRN_TICKS");
    const int ticks = requested != nullptr ? std::stoi(requested) : default_ticks;
    timeout *= std::max(ticks / default_ticks, 1);
    const std::string hash =
        hash_of(fmt("--random-input --seed 1 --ticks {} --threads 1 --record {}", ticks, file("run.replay")));
    const std::string replay = "--replay " + file("run.replay");
    EXPECT_EQ(hash_of(replay + " --threads 2 --jit off"), hash);
    EXPECT_EQ(hash_of(replay + " --threads 4", "GLIBC_TUNABLES=glibc.cpu.hwcaps=-FMA,-FMA4"), hash);
}

/// Random input for 150 ticks, a save, and then the same scripted input in the run that saved and in one that loads.
TEST_P(EveryExample, ContinuesFromASaveInANewProcessLikeAnUninterruptedRun) {
    game.write(GetParam() + "/parts/zz_saver.lua", R"(
        local Saver = cairn.part("Saver", {}, { real_time = true, order = 1000 })
        local KEYS = { "w", "space", "1", "mouse_left", "2", "d", "e", "3" }
        function Saver:update()
          local tick = cairn.time.tick
          if tick >= 150 then
            cairn.input.inject { controls = { [KEYS[math.floor(tick / 9) % #KEYS + 1]] = 1 }, mouse_position = { 600, 400 } }
          end
          if tick == 152 then cairn.save("middle") end
        end
        cairn.spawn { Saver = {} })");
    const CommandResult saved = run("--random-input --seed 2 --ticks 152");
    EXPECT_FALSE(contains(saved.text, "warning")) << saved.text;
    EXPECT_EQ(hash_of("--load middle --random-input --seed 3 --ticks 100"),
              hash_of("--random-input --seed 2 --ticks 252"));
}

INSTANTIATE_TEST_SUITE_P(Examples, EveryExample, testing::ValuesIn(example_names()),
                         [](const auto& test) { return test.param; });

} // namespace
} // namespace cairn
