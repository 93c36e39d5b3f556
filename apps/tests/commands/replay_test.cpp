#include "command_fixture.hpp"
#include "window_fixture.hpp"

#include <cairn/sim/recording.hpp>

namespace cairn {
namespace {

constexpr std::string_view walker = R"(
local Walker = cairn.part("Walker", { stamina = 0, clock = 0 })
function Walker:update(dt)
  self.stamina = self.stamina + math.random()
  self.entity:translate(vec3(cairn.input.axis("d"), cairn.input.axis("mouse_delta_y"), 0) * dt)
  -- more
end
cairn.spawn { Walker = {} }
)";

class Replay : public CommandTest {
protected:
    void write_walker(std::string_view more) const {
        std::string source(walker);
        game.write("main.lua", source.replace(source.find("-- more"), 7, more));
    }

    const std::string record = "--record " + file("run.replay");
    const std::string replay = "--replay " + file("run.replay");
};

TEST_F(Replay, GivesTheRecordedStateAtAnyTickWhateverTheFlags) {
    write_walker("");
    const std::string halfway = hash_of("--ticks 77 --seed 3 --random-input");
    const std::string end = hash_of("--ticks 200 --seed 3 --random-input " + record);
    EXPECT_NE(end, hash_of("--ticks 200 --seed 3"));
    EXPECT_EQ(hash_of(replay + " --threads 4 --jit off --seed 9"), end);
    EXPECT_EQ(hash_of(replay + " --ticks 77"), halfway);
}

TEST_F(Replay, RandomInputIsNotEndedByAQuitButtonThoughItIsByAFailure) {
    write_walker("if cairn.time.tick % 10 == 0 then cairn.quit(cairn.time.tick == 50 and 4 or 0) end");
    const std::string end = hash_of("--ticks 35 --random-input " + record);
    EXPECT_TRUE(contains(run(replay).text, "replayed 35 ticks"));
    EXPECT_EQ(hash_of(replay), end);
    EXPECT_EQ(run("--ticks 60 --random-input").code, 4);
}

TEST_F(Replay, HoldsTheClockReadings) {
    game.write("main.lua", R"(
        math.randomseed(os.time() + os.clock())
        local Watch = cairn.part("Watch", { luck = 0, date = "", year = 0, spent = 0 })
        function Watch:update()
          self.luck, self.date, self.year, self.spent = math.random(), os.date(), os.date("*t").year, os.clock()
        end
        cairn.spawn { Watch = {} })");
    const std::string hash = hash_of("--ticks 100 --hash-every 1 " + record);
    EXPECT_NE(hash_of("--ticks 100"), hash);
    EXPECT_EQ(hash_of(replay), hash);
}

TEST_F(Replay, WithNoReadingsOfTheClockGivesTheRealOnes) {
    write_walker("");
    const std::string hash = hash_of("--ticks 20 " + record);
    write_walker("assert(os.time() > 1e9)");
    EXPECT_EQ(hash_of(replay), hash);
}

TEST_F(Replay, NamesTheTickAndThePartThatDiffer) {
    const auto record_and_alter = [&](const std::string& flags) {
        write_walker("");
        hash_of("--ticks 200 " + flags + record);
        write_walker("if cairn.time.tick == 83 then self.clock = 1 end");
    };
    record_and_alter("--hash-every 1 ");
    const CommandResult exact = run(replay);
    EXPECT_EQ(exact.code, 1);
    EXPECT_TRUE(contains(exact.text, "diverged at tick 83: the state differs in Walker\n"));

    record_and_alter("");
    EXPECT_TRUE(
        contains(run(replay).text, "diverged at tick 120: the state differs in Walker\nit last agreed at tick 60"));
}

TEST_F(Replay, NamesTheFilesThatHaveChanged) {
    write_walker("");
    game.write("old.lua", "");
    hash_of("--ticks 100 " + record);
    write_walker("self.entity.scale = vec3(2)");
    std::filesystem::remove(game.path() / "old.lua");
    const CommandResult result = run(replay);
    EXPECT_EQ(result.code, 1);
    EXPECT_TRUE(contains(result.text, "differs in transforms"));
    EXPECT_TRUE(contains(result.text, "main.lua has changed since the recording\nold.lua is gone"));

    const CommandResult unchecked = run(replay + " --unchecked");
    EXPECT_EQ(unchecked.code, 0);
    EXPECT_TRUE(contains(unchecked.text, "replayed 100 ticks"));
}

TEST_F(Replay, UsesTheRecordedSettings) {
    game.write("main.lua", "cairn.spawn { Body = {} }");
    const std::string hash = hash_of("--ticks 30 " + record);
    game.write("cairn.json", R"({"tick_rate": 20})");
    EXPECT_EQ(hash_of(replay), hash);
    EXPECT_TRUE(contains(run(replay).text, "cairn.json has changed"));
}

TEST_F(Replay, HoldsTheSavesThatWereLoadedAndWritesNone) {
    write_walker("if cairn.time.tick == 20 then cairn.save('a') cairn.store('best', 7) end");
    hash_of("--ticks 30 --random-input");
    write_walker(
        "self.clock = cairn.stored('best') + #cairn.list_saves() if cairn.time.tick == 25 then cairn.save('b') end");
    const std::string hash = hash_of("--ticks 30 --load a " + record);
    std::filesystem::remove_all(output.path() / "saves");
    EXPECT_EQ(hash_of(replay), hash);
    EXPECT_FALSE(std::filesystem::exists(output.path() / "saves"));
}

TEST_F(Replay, OfARunThatHungReachesTheTickThatDid) {
    game.write("cairn.json", R"({"script_timeout": 0.3})");
    write_walker("while cairn.time.tick == 70 do end");
    const CommandResult hung = run("--ticks 100 " + record);
    EXPECT_EQ(hung.code, 1);
    EXPECT_TRUE(contains(hung.text, "This run was recorded"));
    write_walker("");
    EXPECT_TRUE(
        contains(run(replay).text, "the recorded run failed at tick 70, and this one has not: the part Walker"));
}

TEST_F(Replay, OfARunThatWasKilledLacksOnlyItsLastSecond) {
    write_walker("if cairn.time.tick == 500 then print('there') while true do end end");
    Process process(fmt("{} {}", tool, run_line("--random-input " + record)));
    ASSERT_TRUE(process.prints("there"));
    process.send(SIGKILL);
    process.wait();
    const CommandResult result = run(replay);
    EXPECT_EQ(result.code, 0);
    EXPECT_TRUE(contains(result.text, "replayed 480 ticks; the state agrees"));
}

TEST_F(Replay, AnHourOfRandomInputTakesUnderThreeMegabytes) {
    write_walker("");
    hash_of("--ticks 216000 --random-input " + record);
    EXPECT_LT(std::filesystem::file_size(output.path() / "run.replay"), 3'000'000);
}

TEST_F(Replay, ATruncatedRecordingIsReadUpToItsEndAndDamageIsRefused) {
    write_walker("");
    hash_of("--ticks 130 --random-input " + record);
    const std::string bytes = ok(read_file(output.path() / "run.replay"));
    const auto count_events = [](std::string_view some) -> Result<int> {
        Result<RecordingReader> reader = RecordingReader::open(some);
        CAIRN_TRY(reader);
        int count = 0;
        while (ok(reader->next())) {
            ++count;
        }
        return count;
    };
    int before = 0;
    for (std::size_t size = 0; size < bytes.size(); ++size) {
        const int count = count_events(bytes.substr(0, size)).value_or(0);
        EXPECT_GE(count, std::exchange(before, count));
        std::string flipped = bytes;
        flipped[size] ^= 0x40;
        EXPECT_FALSE(count_events(flipped)) << size;
    }
    EXPECT_GT(before, 120);

    output.write("run.replay", bytes.substr(0, 8) + "\x04" + bytes.substr(9));
    EXPECT_TRUE(contains(run(replay).text, "run.replay: was written by a newer version"));
}

/// These files are never written again: every later version must open them.
TEST_F(Replay, TheFirstFormatsOfRecordingAndSaveStillOpen) {
    copy_into_game(test_files / "formats/game");
    const CommandResult replayed = run(fmt("--unchecked --replay {}", shell_quote(test_files / "formats/1.replay")));
    EXPECT_EQ(replayed.code, 0);
    EXPECT_TRUE(contains(replayed.text, ok(read_text(test_files / "formats/1.txt"))));
    EXPECT_TRUE(contains(replayed.text, "it may not replay exactly"));

    std::filesystem::create_directory(output.path() / "saves");
    std::filesystem::copy(test_files / "formats/1.save", output.path() / "saves");
    const CommandResult loaded = run("--load 1 --ticks 120");
    EXPECT_EQ(loaded.code, 0);
    EXPECT_TRUE(contains(loaded.text, "all is as it was saved\nall has gone on"));
    EXPECT_FALSE(contains(loaded.text, "warning"));
}

TEST_F(Replay, TheSecondFormatOfSaveStillOpens) {
    copy_into_game(test_files / "formats/game");
    output.write("saves/1.save", ok(read_file(test_files / "formats/2.save")));
    const CommandResult loaded = run("--load 1 --ticks 120");
    EXPECT_EQ(loaded.code, 0);
    EXPECT_TRUE(contains(loaded.text, "all is as it was saved\nall has gone on"));
    game.write("cairn.json", R"({"title": "Another"})");
    EXPECT_TRUE(contains(run("--load 1").text, "belongs to another game, 'Formats'"));
}

TEST_F(Replay, TheSecondFormatOfRecordingStillOpens) {
    copy_into_game(test_files / "formats/layout");
    const CommandResult replayed = run(fmt("--unchecked --replay {}", shell_quote(test_files / "formats/2.replay")));
    EXPECT_EQ(replayed.code, 0);
    EXPECT_TRUE(contains(replayed.text, "ahead is Z"));
}

TEST_F(Replay, TheThirdFormatsOfRecordingAndSaveStillOpen) {
    copy_into_game(test_files / "formats/closures");
    const std::string after_save = "b\t10\ttwo\t4\t2\t2\t2\nc\t15\tthree\t9\t3\t3\t3\n";
    const CommandResult replayed = run(fmt("--replay {}", shell_quote(test_files / "formats/3.replay")));
    EXPECT_EQ(replayed.code, 0);
    EXPECT_TRUE(contains(replayed.text, after_save));

    output.write("saves/3.save", ok(read_file(test_files / "formats/3.save")));
    EXPECT_EQ(run("--load 3 --ticks 70").text, "0.25\ttrue\n" + after_save);
}

TEST_F(WindowTest, ARunWithRealKeysAndClicksReplaysHeadless) {
    std::filesystem::copy(examples / "physics", folder.path(), std::filesystem::copy_options::recursive);
    std::filesystem::copy(test_files / "probe.lua", folder.path() / "parts");
    const std::string recording = shell_quote(folder.path() / "run.replay");
    start("physics playground", "--hash-every 1 --record " + recording);
    ASSERT_TRUE(game->prints("ready"));
    xdotool(fmt("key 3 mousemove --window {} 480 180 click 1 keydown w", window));
    ASSERT_TRUE(game->prints("flew ahead"));
    xdotool(fmt("keyup w windowsize {} 500 400", window));
    ASSERT_TRUE(game->prints("size vec3(500, 400, 0)"));
    xdotool("key Escape");
    ASSERT_EQ(game->wait(), 0) << game->log();

    Process headless(fmt("{} run {} --headless --threads 1 --replay {}", tool, shell_quote(folder.path()), recording));
    EXPECT_EQ(headless.wait(), 0);
    EXPECT_TRUE(contains(headless.log(), "the state agrees"));
    EXPECT_TRUE(contains(headless.out(), "launched 22.5 degrees"));
    EXPECT_EQ(headless.out(), game->out());
}

TEST_F(WindowTest, ARunThatFailsLeavesARecordingThatFailsTheSameWayInAWindow) {
    folder.write("cairn.json", R"({"title": "Dying"})");
    folder.write("main.lua", R"(local P = cairn.part("P")
        function P:update() assert(not cairn.input.pressed("k"), "struck at " .. cairn.time.tick) end
        cairn.spawn { P = {} } print("ready"))");
    start("Dying");
    ASSERT_TRUE(game->prints("ready"));
    xdotool("key k");
    ASSERT_TRUE(game->prints("\"\n"));
    const std::string log = game->log();
    const std::size_t flag = log.find("--replay \"");
    ASSERT_NE(flag, std::string::npos) << log;

    Process again(fmt("{} CAIRN_GPU=software {} run {} {}", display, tool, shell_quote(folder.path()),
                      log.substr(flag, log.find('\n', flag) - flag)));
    EXPECT_EQ(again.wait(), 1);
    EXPECT_TRUE(contains(again.log(), "The recorded run failed with the same error"));
}

} // namespace
} // namespace cairn
