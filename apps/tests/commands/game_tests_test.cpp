// `cairn test` itself.
#include "command_fixture.hpp"

#include <cairn/import/image.hpp>

namespace cairn {
namespace {

class GameTests : public CommandTest {
protected:
    GameTests() { game.write("main.lua", "box = cairn.spawn { Model = {} }"); }

    CommandResult test(const std::string& flags = "") const {
        return call(fmt("test {} {}", shell_quote(game.path()), flags));
    }
};

TEST_F(GameTests, TheTestsOfPausingTweensScenesAndSavesPass) {
    for (const char* jit : {"on", "off"}) {
        const CommandResult result = call(fmt("test {} --jit {}", shell_quote(test_files / "games/flow"), jit));
        EXPECT_EQ(result.code, 0) << result.text;
    }
}

TEST_F(GameTests, ANewGamesTestsPass) {
    ASSERT_EQ(call("new " + file("fresh")).code, 0);
    const CommandResult result = call("test " + file("fresh"));
    EXPECT_EQ(result.code, 0);
    EXPECT_TRUE(contains(result.text, "2 passed, 0 failed"));
}

TEST_F(GameTests, EachTestHasAFreshWorldAndAFailureStopsNoOther) {
    game.write("tests/a_test.lua", R"(
        test("first", function() box:destroy() test.step(5) test.equal({ 1, "<a>" }, { 1, 2 }) end)
        test("second", function() assert(box.alive and cairn.time.tick == 0) end))");
    game.write("tests/broken_test.lua", "\nthis is no Lua");
    game.write("tests/plain_test.lua", "test.step(3) assert(cairn.time.tick == 3)");
    const CommandResult result = test("--junit " + file("junit.xml"));
    EXPECT_EQ(result.code, 1);
    EXPECT_TRUE(contains(result.text, R"(tests/a_test.lua:2: expected {1, 2}, got {1, "<a>"})"));
    EXPECT_TRUE(contains(result.text, "tests/broken_test.lua:2:"));
    EXPECT_TRUE(contains(result.text, "2 passed, 2 failed"));

    const std::string xml = ok(read_text(output.path() / "junit.xml"));
    EXPECT_TRUE(contains(xml, R"(<testsuites tests="4" failures="2")"));
    EXPECT_TRUE(contains(xml, "&#34;&#60;a&#62;&#34;"));
}

TEST_F(GameTests, NoneToRunIsAFailure) {
    EXPECT_EQ(test().code, 1);
    game.write("tests/a_test.lua", "test('Good', function() end) test('bad', error)");
    EXPECT_EQ(test("--filter good").code, 0);
    EXPECT_EQ(test("--filter bad").code, 1);
    EXPECT_EQ(test("--filter neither").code, 1);
}

TEST_F(GameTests, AGameErrorFailsTheTest) {
    for (const auto& [source, words] : {
             std::pair("cairn.after(0.1, function() error('late') end) test.step(60)", "a_test.lua:1: late"),
             {"cairn.quit(3)", "exit code 3"},
             {"cairn.quit() test.step()", "the game has quit"},
             {"test.step_until(function() end, 7)", "after 7 ticks"},
             {"test.press('spcae')", "did you mean 'space'"},
             {"cairn.after(0, test.step) test.step()", "only in a test's own code"},
             {"test.near(0 / 0, 1)", "got nan"},
         }) {
        game.write("tests/a_test.lua", source);
        const CommandResult result = test();
        EXPECT_EQ(result.code, 1) << source;
        EXPECT_TRUE(contains(result.text, words));
    }
}

TEST_F(GameTests, CompareScreenshotsAndShowWhereTheyDiffer) {
    game.write("tests/a_test.lua", "test('looks', { size = { 96, 64 } }, function() test.screenshot('box') end)");
    const std::filesystem::path folder = game.path() / "tests/screenshots";
    EXPECT_TRUE(contains(test().text, "store it with --update"));
    EXPECT_EQ(test("--update").code, 0);
    EXPECT_EQ(test().code, 0);
    EXPECT_EQ(list_files(folder), std::vector<std::string>{"box.png"});

    game.write("main.lua", "cairn.spawn { Model = { material = { color = '#0000ff' } } }");
    const CommandResult result = test();
    EXPECT_EQ(result.code, 1);
    EXPECT_TRUE(contains(result.text, "a_test.lua:1: the picture does not match"));
    const Image difference = ok(import_image(ok(read_file(folder / "box.diff.png"))));
    const auto is_marked = [&](int x, int y) { return difference.pixels.at(4 * (96 * y + x)) == 255; };
    EXPECT_TRUE(is_marked(48, 32));
    EXPECT_FALSE(is_marked(2, 2));
    EXPECT_FALSE(std::filesystem::exists(game.path() / "assets.json"));
}

TEST_F(GameTests, StartFromTheEndOfARecording) {
    const std::string counter = R"(local P = cairn.part("P", { n = 0 })
        function P:update() self.n = self.n + (cairn.input.down("w") and STEP or 0) end
        counter = cairn.spawn { P = {} }.P)";
    game.write("main.lua", "STEP = 1 " + counter);
    hash_of(fmt("--ticks 600 --random-input --record {}", shell_quote(game.path() / "tests/w.replay")));
    game.write("tests/a_test.lua", R"(test("w", { replay = "tests/w.replay" }, function()
        assert(counter.n > 0) test.step() test.equal(cairn.time.tick, 601) end))");
    EXPECT_EQ(test().code, 0);
    game.write("main.lua", "STEP = 2 " + counter);
    EXPECT_TRUE(contains(test().text, "the state differs in P"));
}

} // namespace
} // namespace cairn
