// No output replaces a file of another kind.
#include "command_fixture.hpp"
#include "window_fixture.hpp"

#include <ranges>

namespace cairn {
namespace {

namespace fs = std::filesystem;

class Outputs : public CommandTest {
protected:
    void SetUp() override {
        game.write("main.lua", "print('started')");
        game.write("tests/a_test.lua", "test('passes', function() end)");
        output.write("row.map", "type octile\nheight 1\nwidth 2\nmap\n..\n");
        output.write("row.scen", "version 1\n0\trow.map\t2\t1\t0\t0\t1\t0\t1\n");
    }

    /// Each command must be followed by a file's name.
    std::vector<std::string> commands() const {
        return {run_line("--ticks 1 --size 8x8 --screenshot "), run_line("--ticks 1 --stats "),
                run_line("--ticks 1 --record "), fmt("test {} --junit ", shell_quote(game_path)),
                fmt("paths {} {} --first --output ", file("row.map"), file("row.scen"))};
    }

    void expect_refused(const std::string& command, const std::string& name) const {
        const std::string before = read_file(output.path() / name).value_or("");
        const CommandResult result = call(command + file(name));
        EXPECT_EQ(result.code, 1) << command << name;
        EXPECT_TRUE(contains(result.text, "so it is not replaced"));
        EXPECT_FALSE(result.text.contains("started")) << command << name;
        EXPECT_EQ(read_file(output.path() / name).value_or(""), before);
    }
};

TEST_F(Outputs, ReplaceTheirOwnKindAndNoOther) {
    const std::vector<std::string> all = commands();
    for (const auto& [number, command] : std::views::enumerate(all)) {
        const std::string name = std::to_string(number);
        output.write(name, "");
        for (int time = 0; time < 2; ++time) {
            const CommandResult result = call(command + file(name));
            EXPECT_EQ(result.code, 0) << result.text;
        }
        for (const std::string& other : all) {
            if (other != command) {
                expect_refused(other, name);
            }
        }
    }
}

TEST_F(Outputs, LeaveScriptsSettingsAndFoldersAloneByWhateverPath) {
    output.write("script", "print('mine')");
    output.write("settings", R"({"version": 1, "ticks": 3})");
    output.write("drawing", R"(<?xml version="1.0"?><svg><testsuites/></svg>)");
    output.write("folder/file", "mine");
    fs::create_symlink("script", output.path() / "link");
    for (const std::string& command : commands()) {
        for (const char* name : {"script", "settings", "drawing", "folder", "link", "missing/../script"}) {
            expect_refused(command, name);
        }
    }
    expect_refused(fmt("test {} --stats ", shell_quote(game_path)), "script");
    EXPECT_EQ(ok(read_file(output.path() / "script")), "print('mine')");
}

TEST_F(Outputs, CannotShareAFileOrReplaceThePictureThatIsViewed) {
    const CommandResult result = run(fmt("--ticks 1 --record {} --stats {}", file("both"), file("./both")));
    EXPECT_EQ(result.code, 1);
    EXPECT_TRUE(contains(result.text, "cannot be both a file of stats and a recording"));
    EXPECT_FALSE(fs::exists(output.path() / "both"));

    ASSERT_EQ(call(commands().front() + file("picture.png")).code, 0);
    expect_refused(fmt("view {} --headless --screenshot ", file("picture.png")), "picture.png");
}

TEST_F(Outputs, AreAppendedToStreams) {
    for (const std::string& command : commands()) {
        EXPECT_EQ(call(command + "/dev/null").code, 0) << command;
    }
    game.write("main.lua", R"(
        local Part = cairn.part("Part")
        function Part:shutdown() print("ended") end
        cairn.spawn { Part = {} }
        print("started"))");
    const CommandResult result = run("--ticks 1 --stats /dev/stdout --record /dev/null");
    EXPECT_EQ(result.code, 0);
    EXPECT_TRUE(result.text.starts_with("started\n{\n")) << result.text;
    EXPECT_TRUE(contains(result.text, "}\nended\n"));
}

TEST_F(Outputs, OfATestsScreenshotReplaceOnlyPictures) {
    game.write("tests/a_test.lua", "test('looks', { size = { 8, 8 } }, function() test.screenshot('a') end)");
    game.write("tests/screenshots/a.png", "mine");
    game.write("tests/screenshots/a.diff.png", "mine too");
    const CommandResult result = call(fmt("test {} --update", shell_quote(game_path)));
    EXPECT_EQ(result.code, 1);
    EXPECT_TRUE(contains(result.text, "a.png: is not a PNG picture"));
    EXPECT_EQ(ok(read_file(game_path / "tests/screenshots/a.png")), "mine");
    EXPECT_EQ(ok(read_file(game_path / "tests/screenshots/a.diff.png")), "mine too");
}

TEST_F(Outputs, OfAGameReplaceNothingElseInItsSaveFolder) {
    output.write("saves/level.json", R"({"name": "mine"})");
    output.write("saves/notes.save", "mine");
    output.write("saves/cut.json", R"({"version": 1, "val)");
    output.write("saves/cut.save", "CAIRN");
    game.write("main.lua", R"(
        assert(not cairn.store("level", 1) and not cairn.store("level", nil))
        assert(cairn.store("cut", 2) and cairn.stored("cut") == 2)
        cairn.save("notes")
        cairn.save("cut"))");
    const CommandResult result = run("--ticks 0");
    EXPECT_EQ(result.code, 0) << result.text;
    EXPECT_TRUE(contains(result.text, "notes.save: is not a Cairn save"));
    EXPECT_EQ(ok(read_file(output.path() / "saves/level.json")), R"({"name": "mine"})");
    EXPECT_EQ(ok(read_file(output.path() / "saves/notes.save")), "mine");
    EXPECT_EQ(ok(read_file(output.path() / "saves/cut.json.damaged")), R"({"version": 1, "val)");
    EXPECT_EQ(run("--ticks 0 --load cut").code, 0);
}

TEST_F(WindowTest, ARestartIsNotRecordedOverAnotherKindOfFile) {
    const TempFolder output;
    output.write("bug-2", "mine");
    folder.write("cairn.json", R"({"title": "Restarting"})");
    folder.write("main.lua", "error('first')");
    start("Restarting", "--record " + shell_quote(output.path() / "bug"));
    ASSERT_TRUE(game->prints("first"));
    folder.write("main.lua", "cairn.quit()");
    EXPECT_EQ(game->wait(), 0) << game->log();
    EXPECT_EQ(ok(read_file(output.path() / "bug-2")), "mine");
    EXPECT_TRUE(ok(read_file(output.path() / "bug-3")).starts_with("CAIRNREC"));
}

} // namespace
} // namespace cairn
