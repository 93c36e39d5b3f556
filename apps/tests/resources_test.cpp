// A full disk, a cache that cannot be used, and too little memory.
#include "command_fixture.hpp"

namespace cairn {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view saves_at_its_end = R"(
    local P = cairn.part("P")
    function P:shutdown() print("shut down at", cairn.time.tick) end
    cairn.spawn { P = {} })";

class FullDisk : public CommandTest {
protected:
    void SetUp() override {
        CAIRN_SKIP_UNLESS(Process("unshare --map-root-user --mount true").wait() == 0, "a mount namespace");
        game.write("main.lua", saves_at_its_end);
        output.write("mine.txt", "mine");
    }

    /// What to put before the tool so that `disk` has only so much room.
    static std::string with_room(const TempFolder& disk, int kilobytes) {
        return fmt("unshare --map-root-user --mount {} {} {}", shell_word(test_files / "full_disk.sh"),
                   shell_word(disk.path()), kilobytes);
    }

    /// Hidden files and empty folders too.
    static std::map<fs::path, std::string> all_in(const TempFolder& disk) {
        std::map<fs::path, std::string> found;
        for (const fs::directory_entry& entry : fs::recursive_directory_iterator(disk.path())) {
            found[entry.path()] = read_file(entry.path()).value_or("");
        }
        return found;
    }

    /// Calls the tool, which must leave the disk as it was.
    Ended call_in_vain(const std::string& arguments, const TempFolder& disk, int kilobytes = 0) const {
        const auto before = all_in(disk);
        Ended ended = call(arguments, with_room(disk, kilobytes));
        EXPECT_TRUE(all_in(disk) == before) << arguments;
        EXPECT_TRUE(contains(ended.said, "No space left on device"));
        return ended;
    }
};

TEST_F(FullDisk, KeepsTheOldScreenshotAndStatsAndPartsStillShutDown) {
    hash_of("--ticks 1 --size 4x4 --screenshot " + file("shot.png"));
    fs::create_directory(output.path() / "kept");
    fs::rename(output.path() / "stats.json", output.path() / "kept/stats.json");
    fs::create_symlink("kept/stats.json", output.path() / "stats.json");
    const std::string line =
        run_line(fmt("--ticks 2 --size 8x8 --screenshot {} --stats {}", file("shot.png"), file("stats.json")));
    const Ended ended = call_in_vain(line, output);
    EXPECT_EQ(ended.code, 1);
    EXPECT_TRUE(contains(ended.said, "shot.png: cannot be written"));
    EXPECT_TRUE(contains(ended.said, "stats.json: cannot be written"));
    EXPECT_TRUE(contains(ended.said, "shut down at\t2"));

    hash_of("--ticks 2");
    EXPECT_TRUE(fs::is_symlink(output.path() / "stats.json")) << "with room, it is written through the link";
}

TEST_F(FullDisk, KeepsTheOldSaveAndStoredValue) {
    game.write("main.lua", "cairn.save('a') cairn.store('score', math.random())");
    hash_of("--ticks 0");
    const Ended ended = call_in_vain(run_line("--ticks 0 --seed 2"), output);
    EXPECT_EQ(ended.code, 0);
    EXPECT_TRUE(contains(ended.said, "a.save: cannot be written"));
    EXPECT_TRUE(contains(ended.said, "score.json: cannot be written"));
}

TEST_F(FullDisk, EndsARecordingButNotTheGameAndWhatWasRecordedPlays) {
    const Ended ended = run("--ticks 3000 --random-input --record " + file("run.replay"), with_room(output, 8));
    EXPECT_EQ(ended.code, 1);
    EXPECT_TRUE(contains(ended.said, "run.replay: cannot be written: No space left on device"));
    EXPECT_TRUE(contains(ended.said, "shut down at\t3000"));
    const Ended replayed = run("--replay " + file("run.replay"));
    EXPECT_EQ(replayed.code, 0) << replayed.said;
    EXPECT_FALSE(contains(replayed.said, "replayed 0 ticks"));

    const Ended unstarted = run("--ticks 1 --record /dev/full");
    EXPECT_EQ(unstarted.code, 1);
    EXPECT_TRUE(contains(unstarted.said, "/dev/full: cannot be written: No space left on device"));
}

TEST_F(FullDisk, KeepsTheOldManifestAndTheGamePlays) {
    game.write("a.material.json", "{}");
    hash_of("--ticks 0");
    game.write("b.material.json", R"({"roughness": 0.5})");
    game.write("main.lua", "print(cairn.material.get('game:b').roughness)");
    const Ended ended = call_in_vain(run_line("--ticks 0"), game);
    EXPECT_EQ(ended.code, 0);
    EXPECT_TRUE(contains(ended.said, "assets.json cannot be written"));
    EXPECT_TRUE(contains(ended.said, "0.5\n"));
}

TEST_F(FullDisk, LeavesNoHalfOfANewGame) {
    EXPECT_EQ(call_in_vain("new " + file("games/fresh"), output, 12).code, 1);
}

TEST_F(FullDisk, LeavesNoHalfOfAPackAndAnEarlierOneWhole) {
    const std::string line = fmt("pack {} -o {}", shell_word(played), file("out"));
    EXPECT_EQ(call_in_vain(line, output, 100).code, 1);
    fs::create_directory(output.path() / "out");
    fs::copy(test_files / "formats/1.pack", output.path() / "out/game.pack");
    output.write("out/lib/earlier.so", "earlier");
    EXPECT_EQ(call_in_vain(line, output, 100).code, 1);
}

TEST_F(FullDisk, UnderStandardOutputIsAnError) {
    const Ended ended = call("api", R"(sh -c 'exec "$@" >/dev/full' sh)");
    EXPECT_EQ(ended.code, 1);
    EXPECT_TRUE(contains(ended.said, "standard output cannot be written: No space left on device"));
}

TEST_F(FullDisk, OrAnyOtherFaultOfTheCacheChangesNothing) {
    fs::remove(played / "main.lua");
    copy_in(test_files / "formats/content");
    const TempFolder cache;
    const auto hash_with = [&](const std::string& setting) {
        return hash_of("--ticks 2", fmt("CAIRN_CACHE={} {}", shell_word(cache.path()), setting));
    };
    cache.write("imports", "a file, where the folder should be");
    const std::string expected = hash_with("");
    fs::rename(cache.path() / "imports", cache.path() / "aside");
    EXPECT_EQ(hash_with(with_room(cache, 0)), expected);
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
    const Ended ended = run("--ticks 0 --threads 2", with_900_megabytes);
    EXPECT_EQ(ended.code, 1);
    EXPECT_TRUE(contains(ended.said, "main.lua:2:"));
    EXPECT_TRUE(contains(ended.said, "vast.tga: there is not enough memory to import it"));
}

TEST_F(UnderAMemoryLimit, ACallThatDoesNotFitIsNamed) {
    game.write("main.lua", "\ncairn.texture.new { width = 16384, height = 16384 }");
    const Ended ended = run("--ticks 0 --threads 1", with_900_megabytes);
    EXPECT_EQ(ended.code, 1);
    EXPECT_TRUE(contains(ended.said, "main.lua:2: texture.new: there is not enough memory"));
}

TEST_F(UnderAMemoryLimit, AnythingElseThatDoesNotFitEndsWithAMessage) {
    game.write("cairn.json", "");
    fs::resize_file(played / "cairn.json", 1'000'000'000);
    const Ended ended = run("--ticks 0 --threads 1", with_900_megabytes);
    EXPECT_EQ(ended.code, 1);
    EXPECT_TRUE(contains(ended.said, "there is no more memory"));
}

} // namespace
} // namespace cairn
