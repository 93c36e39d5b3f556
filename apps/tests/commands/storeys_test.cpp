// Crowds on random levels of several storeys. games/storeys/main.lua is the checker.
#include "command_fixture.hpp"

namespace cairn {
namespace {

using Storeys = CommandTest;

TEST_F(Storeys, NoBodiesOverlapAndAllThatCanArriveDo) {
    copy_into_game(test_files / "games/storeys");
    for (int seed = 1; seed <= 12; ++seed) {
        const CommandResult result = run(fmt("--ticks 15000 --seed {}", seed));
        EXPECT_TRUE(result.code == 0 && contains(result.text, "all are done"))
            << "seed " << seed << ": " << result.text;
    }
}

TEST_F(Storeys, AStairWhoseTreadsAreIslandsOfTheGridIsTakenWhole) {
    // At 1.2 m wide and centred between two rows, each tread holds two cells that join no others.
    game.write("main.lua", R"(
        local function box(position, scale) cairn.spawn { position = position, scale = scale, Body = { motion = "static" } } end
        box(vec3(-2, -0.5, 0), vec3(12, 1, 8))
        box(vec3(7, 1.25, 0), vec3(6, 2.5, 8))
        for step = 1, 10 do box(vec3(step * 0.4 - 0.2, step / 8, 0), vec3(0.4, step / 4, 1.2)) end
        cairn.spawn { NavGrid = { bake = {} } }
        local arrived = 0
        cairn.part("Climber").on_arrived = function() arrived = arrived + 1 end
        for index = 1, 7 do
          local ends = { vec3(-5, 0, index - 4), vec3(8, 2.5, index - 4) }
          cairn.spawn({ position = ends[1 + index % 2], Agent = { speed = 2 }, Climber = {} }).Agent:go_to(ends[2 - index % 2])
        end
        cairn.after(40, function() print(arrived) end))");
    EXPECT_EQ(run("--ticks 2401").text, "7\n");
}

TEST_F(Storeys, AGridThatCannotTakeInTheLevelSaysSo) {
    game.write("main.lua", R"(
        cairn.spawn { scale = vec3(3000, 1, 10), Body = { motion = "static" } }
        cairn.spawn({ NavGrid = { bake = {}, cell_size = 0.125 } }).NavGrid:cost_at(vec3(0, 0.5, 0)))");
    EXPECT_TRUE(contains(run("--ticks 1").text, "only the middle 2048 m"));
}

TEST_F(Storeys, RollBackAndReplayExactly) {
    copy_into_game(test_files / "games/storeys");
    const std::string expected = hash_of("--ticks 1300 --hash-every 1 --record " + file("run.replay"));
    EXPECT_EQ(hash_of("--ticks 1300 --sync-test 4"), expected);
    EXPECT_EQ(hash_of("--threads 1 --replay " + file("run.replay")), expected);
}

TEST_F(Storeys, GoOnFromASaveInANewProcessAsIfUnbroken) {
    copy_into_game(test_files / "games/storeys");
    game.write("parts/saver.lua", R"(
        local Saver = cairn.part("Saver", {})
        function Saver.late_update()
          if cairn.time.tick % 150 == 0 then cairn.save("at" .. cairn.time.tick) end
        end
        cairn.spawn { Saver = {} })");
    const std::string expected = hash_of("--ticks 1300");
    for (const int tick : {300, 450, 900, 1050}) {
        EXPECT_EQ(hash_of(fmt("--load at{} --ticks {}", tick, 1300 - tick)), expected) << tick;
    }
}

} // namespace
} // namespace cairn
