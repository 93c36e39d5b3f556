// A full disk, a cache that cannot be used, and too little memory.
#include "command_fixture.hpp"

namespace cairn {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view prints_on_shutdown = R"(
    local P = cairn.part("P")
    function P:shutdown() print("shut down at", cairn.time.tick) end
    cairn.spawn { P = {} })";

class FullDisk : public CommandTest {
protected:
    void SetUp() override {
        CAIRN_SKIP_UNLESS(Process("unshare --map-root-user --mount true").wait() == 0, "a mount namespace");
        game.write("main.lua", prints_on_shutdown);
        output.write("mine.txt", "mine");
    }

    /// A command prefix that leaves `disk` only this much free space.
    static std::string with_free_space(const TempFolder& disk, int kilobytes) {
        return fmt("unshare --map-root-user --mount {} {} {}", shell_quote(test_files / "full_disk.sh"),
                   shell_quote(disk.path()), kilobytes);
    }

    /// Includes hidden files and empty folders.
    static std::map<fs::path, std::string> contents_of(const TempFolder& disk) {
        std::map<fs::path, std::string> found;
        for (const fs::directory_entry& entry : fs::recursive_directory_iterator(disk.path())) {
            found[entry.path()] = read_file(entry.path()).value_or("");
        }
        return found;
    }

    /// Calls the tool, which must leave the disk as it was.
    CommandResult call_on_full_disk(const std::string& arguments, const TempFolder& disk, int kilobytes = 0) const {
        const auto before = contents_of(disk);
        CommandResult result = call(arguments, with_free_space(disk, kilobytes));
        EXPECT_TRUE(contents_of(disk) == before) << arguments;
        EXPECT_TRUE(contains(result.text, "No space left on device"));
        return result;
    }
};

TEST_F(FullDisk, KeepsTheOldScreenshotAndStatsAndPartsStillShutDown) {
    hash_of("--ticks 1 --size 4x4 --screenshot " + file("shot.png"));
    fs::create_directory(output.path() / "kept");
    fs::rename(output.path() / "stats.json", output.path() / "kept/stats.json");
    fs::create_symlink("kept/stats.json", output.path() / "stats.json");
    const std::string line =
        run_line(fmt("--ticks 2 --size 8x8 --screenshot {} --stats {}", file("shot.png"), file("stats.json")));
    const CommandResult result = call_on_full_disk(line, output);
    EXPECT_EQ(result.code, 1);
    EXPECT_TRUE(contains(result.text, "shot.png: cannot be written"));
    EXPECT_TRUE(contains(result.text, "stats.json: cannot be written"));
    EXPECT_TRUE(contains(result.text, "shut down at\t2"));

    hash_of("--ticks 2");
    EXPECT_TRUE(fs::is_symlink(output.path() / "stats.json")) << "with room, it is written through the link";
}

TEST_F(FullDisk, KeepsTheOldSaveAndStoredValue) {
    game.write("main.lua", "cairn.save('a') cairn.store('score', math.random())");
    hash_of("--ticks 0");
    const CommandResult result = call_on_full_disk(run_line("--ticks 0 --seed 2"), output);
    EXPECT_EQ(result.code, 0);
    EXPECT_TRUE(contains(result.text, "a.save: cannot be written"));
    EXPECT_TRUE(contains(result.text, "score.json: cannot be written"));
}

TEST_F(FullDisk, EndsARecordingButNotTheGameAndWhatWasRecordedPlays) {
    const CommandResult result =
        run("--ticks 3000 --random-input --record " + file("run.replay"), with_free_space(output, 8));
    EXPECT_EQ(result.code, 1);
    EXPECT_TRUE(contains(result.text, "run.replay: cannot be written: No space left on device"));
    EXPECT_TRUE(contains(result.text, "shut down at\t3000"));
    const CommandResult replayed = run("--replay " + file("run.replay"));
    EXPECT_EQ(replayed.code, 0) << replayed.text;
    EXPECT_FALSE(contains(replayed.text, "replayed 0 ticks"));

    const CommandResult unstarted = run("--ticks 1 --record /dev/full");
    EXPECT_EQ(unstarted.code, 1);
    EXPECT_TRUE(contains(unstarted.text, "/dev/full: cannot be written: No space left on device"));
}

TEST_F(FullDisk, KeepsTheOldManifestAndTheGamePlays) {
    game.write("a.material.json", "{}");
    hash_of("--ticks 0");
    game.write("b.material.json", R"({"roughness": 0.5})");
    game.write("main.lua", "print(cairn.material.get('game:b').roughness)");
    const CommandResult result = call_on_full_disk(run_line("--ticks 0"), game);
    EXPECT_EQ(result.code, 0);
    EXPECT_TRUE(contains(result.text, "assets.json cannot be written"));
    EXPECT_TRUE(contains(result.text, "0.5\n"));
}

TEST_F(FullDisk, LeavesNoPartialNewGame) {
    EXPECT_EQ(call_on_full_disk("new " + file("games/fresh"), output, 12).code, 1);
}

TEST_F(FullDisk, LeavesNoPartialPackAndAnEarlierOneIntact) {
    const std::string line = fmt("pack {} -o {}", shell_quote(game_path), file("out"));
    EXPECT_EQ(call_on_full_disk(line, output, 100).code, 1);
    fs::create_directory(output.path() / "out");
    fs::copy(test_files / "formats/1.pack", output.path() / "out/game.pack");
    output.write("out/lib/earlier.so", "earlier");
    EXPECT_EQ(call_on_full_disk(line, output, 100).code, 1);
}

TEST_F(FullDisk, UnderStandardOutputIsAnError) {
    const CommandResult result = call("api", R"(sh -c 'exec "$@" >/dev/full' sh)");
    EXPECT_EQ(result.code, 1);
    EXPECT_TRUE(contains(result.text, "standard output cannot be written: No space left on device"));
}

TEST_F(FullDisk, OrAnyOtherFaultOfTheCacheChangesNothing) {
    fs::remove(game_path / "main.lua");
    copy_into_game(test_files / "formats/content");
    const TempFolder cache;
    const auto hash_with = [&](const std::string& setting) {
        return hash_of("--ticks 2", fmt("CAIRN_CACHE={} {}", shell_quote(cache.path()), setting));
    };
    cache.write("imports", "a file, where the folder should be");
    const std::string expected = hash_with("");
    fs::rename(cache.path() / "imports", cache.path() / "aside");
    EXPECT_EQ(hash_with(with_free_space(cache, 0)), expected);
    EXPECT_EQ(list_files(cache.path()).size(), 1);

    EXPECT_EQ(hash_with(""), expected);
    const std::vector<std::string> entries = list_files(cache.path() / "imports");
    ASSERT_GE(entries.size(), 4);
    for (const std::string& entry : entries) {
        fs::resize_file(cache.path() / "imports" / entry, stamp_of(cache.path() / "imports" / entry).size / 2);
    }
    EXPECT_EQ(hash_with(""), expected) << "entries that are cut short";
    for (const std::string& entry : entries) {
        fs::remove(cache.path() / "imports" / entry);
        fs::create_directory(cache.path() / "imports" / entry);
    }
    EXPECT_EQ(hash_with(""), expected) << "entries that can be neither read nor replaced";
}

using UnderAMemoryLimit = CommandTest;

constexpr const char* with_900_megabytes = R"(sh -c 'ulimit -v 900000; exec "$@"' sh)";

TEST_F(UnderAMemoryLimit, AnImageThatDoesNotFitIsNamed) {
    // A run-length coded grey TGA of 16384 by 16384, which takes a gigabyte.
    std::string image("\0\0\x0b\0\0\0\0\0\0\0\0\0\0\x40\0\x40\x08\0", 18);
    image.append(std::size_t{16384} * 16384 / 128 * 2, '\xff');
    game.write("vast.tga", image);
    game.write("main.lua", "\ncairn.assets.load('game:vast')");
    const CommandResult result = run("--ticks 0 --threads 2", with_900_megabytes);
    EXPECT_EQ(result.code, 1);
    EXPECT_TRUE(contains(result.text, "main.lua:2:"));
    EXPECT_TRUE(contains(result.text, "vast.tga: there is not enough memory to import it"));
}

TEST_F(UnderAMemoryLimit, ACallThatDoesNotFitIsNamed) {
    game.write("main.lua", "\ncairn.texture.new { width = 16384, height = 16384 }");
    const CommandResult result = run("--ticks 0 --threads 1", with_900_megabytes);
    EXPECT_EQ(result.code, 1);
    EXPECT_TRUE(contains(result.text, "main.lua:2: texture.new: there is not enough memory"));
}

TEST_F(UnderAMemoryLimit, AnythingElseThatDoesNotFitEndsWithAMessage) {
    game.write("cairn.json", "");
    fs::resize_file(game_path / "cairn.json", 1'000'000'000);
    const CommandResult result = run("--ticks 0 --threads 1", with_900_megabytes);
    EXPECT_EQ(result.code, 1);
    EXPECT_TRUE(contains(result.text, "there is no more memory"));
}

} // namespace
} // namespace cairn
