#include "command_fixture.hpp"

#include <cairn/core/random.hpp>
#include <cairn/state/save.hpp>

#include <algorithm>

namespace cairn {
namespace {

using Saves = CommandTest;

TEST_F(Saves, SurviveAddedRemovedRenamedAndRetypedFields) {
    game.write("main.lua", R"(
        cairn.part("Hero", { hp = 1, gold = 2, title = "", mana = 4 })
        cairn.part("Pet", {})
        cairn.spawn { name = "hero", Hero = { hp = 10, gold = 20, title = "Sir", mana = 40 }, Pet = {} }
        cairn.save("a"))");
    hash_of("--ticks 0");
    game.write("main.lua", R"(
        local Hero = cairn.part("Hero", { health = cairn.field { default = 1, renamed_from = "hp" }, title = 3, mana = 4, luck = 5 })
        function Hero:on_load() print(self.health, self.title, self.mana, self.luck) end)");
    const CommandResult result = run("--ticks 0 --load a");
    EXPECT_EQ(result.code, 0);
    EXPECT_TRUE(contains(result.text, "10\t3\t40\t5\n"));
    EXPECT_TRUE(contains(result.text, "Hero.title gets its default"));
    EXPECT_TRUE(contains(result.text, "parts named Pet"));
}

TEST_F(Saves, KeepTheirSecondsWhenAPatchChangesTheTickRate) {
    game.write("main.lua", R"(
        local function report(what) print(("%s %.2f"):format(what, cairn.time.seconds)) end
        cairn.every(1.5, function() report("bell") end)
        cairn.after(0.5, function()
          cairn.every(2, function() report("drip") end)
          cairn.start(function() cairn.wait(1.2) report("woke") end)
        end)
        cairn.after(1, function() cairn.save("a") end))");
    hash_of("--ticks 70");
    for (const int rate : {30, 120}) {
        game.write("cairn.json", fmt(R"({{"tick_rate": {}}})", rate));
        EXPECT_EQ(run(fmt("--load a --ticks {}", 4 * rate)).text,
                  "bell 1.50\nwoke 1.70\ndrip 2.50\nbell 3.00\nbell 4.50\ndrip 4.50\n");
    }
}

TEST_F(Saves, ThatAreDamagedAreRefusedAndTheGameContinues) {
    game.write("main.lua", "cairn.spawn { Body = {} } cairn.save('a')");
    const std::string untouched = hash_of("--ticks 20");
    output.write("saves/a.save", ok(read_file(output.path() / "saves/a.save")).substr(0, 100));
    game.write("main.lua", "cairn.spawn { Body = {} } print(cairn.load('a')) print(cairn.list_saves()[1].problem)");
    EXPECT_EQ(hash_of("--ticks 20"), untouched);
    EXPECT_TRUE(contains(run("--ticks 0").text, "false\ta.save: is damaged or cut short\na.save: is damaged"));
    EXPECT_EQ(run("--ticks 0 --load a").code, 1);
}

TEST_F(Saves, OnAFullDiskLeaveTheOldOneIntactAndNotifyTheGame) {
    game.write("main.lua", R"(
        local Log = cairn.part("Log", { noise = 0 })
        function Log:init() self.noise = math.random() end
        function Log:on_save_failed(slot, reason) if self.entity.id == 1 then print(slot, reason) end end
        for _ = 1, 2000 do cairn.spawn { Log = {} } end
        cairn.save("a"))");
    hash_of("--ticks 0");
    const std::string old = ok(read_file(output.path() / "saves/a.save"));
    Process process(fmt(R"(sh -c 'ulimit -f 4; exec "$@"' sh {} {})", tool, run_line("--ticks 0 --seed 2")));
    EXPECT_EQ(process.wait(), 0);
    EXPECT_TRUE(contains(process.out(), "a\ta.save: cannot be written"));
    EXPECT_EQ(ok(read_file(output.path() / "saves/a.save")), old);
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(output.path() / "saves"), {}), 1);
}

TEST_F(Saves, TwoHundredKillsWhileSavingLoseNothing) {
    game.write("main.lua", R"(
        local Saver = cairn.part("Saver", { noise = "" })
        function Saver:update() cairn.save("a", cairn.time.tick) end
        function Saver:on_saved() print(cairn.time.tick) end
        local bytes = {}
        for place = 1, 4000 do bytes[place] = string.char(math.random(0, 255)) end
        cairn.spawn { Saver = { noise = table.concat(bytes):rep(50) } })");
    Random random;
    for (int kill = 0; kill < 200; ++kill) {
        Process process(fmt("{} {}", tool, run_line("--threads 1")));
        ASSERT_TRUE(process.prints("1\n"));
        std::this_thread::sleep_for(std::chrono::microseconds(random.next_bits() % 3000));
        process.send(SIGKILL);
        process.wait();
        const std::string out = process.out();
        const double confirmed = static_cast<double>(std::ranges::count(out, '\n'));
        const Value tick = ok(save_info(ok(read_file(output.path() / "saves/a.save"))));
        ASSERT_GE(tick.as<double>(), confirmed);
    }
    EXPECT_EQ(run("--ticks 1 --load a").code, 0);
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(output.path() / "saves"), {}), 1)
        << "no partial file is left";
}

TEST_F(Saves, GoToTheUsersDataFolderUnderTheGamesTitle) {
    game.write("cairn.json", R"({"title": "Quest: II"})");
    game.write("main.lua", "cairn.save(1)");
    EXPECT_EQ(call(fmt("run {} --headless --ticks 0", shell_quote(game.path())), "XDG_DATA_HOME=" + file("")).code, 0);
    EXPECT_TRUE(std::filesystem::exists(output.path() / "cairn/Quest_ II/1.save"));
}

} // namespace
} // namespace cairn
