// The game kit from Lua. games/kit has the tests that one run can make, and these take several.
#include "command_fixture.hpp"

#include <cairn/core/bytes.hpp>

namespace cairn {
namespace {

class Kit : public CommandTest {
protected:
    Kit() {
        copy_into_game(test_files / "games/kit");
        game.write("one.wav", silent_wav(2.3));
        game.write("two.wav", silent_wav(2.3));
    }

    /// Mono, with 8 bits a sample at 1 kHz.
    static std::string silent_wav(double seconds) {
        const auto samples = static_cast<std::uint32_t>(std::lround(1000 * seconds));
        ByteWriter out;
        out.bytes = "RIFF";
        out.put(36 + samples);
        out.bytes += "WAVEfmt ";
        for (const std::uint32_t word : {16U, 0x10001U, 1000U, 1000U, 0x80001U}) {
            out.put(word);
        }
        out.bytes += "data";
        out.put(samples);
        return out.bytes + std::string(samples, '\x80');
    }
};

TEST_F(Kit, PassesItsLuaTests) {
    const CommandResult result = call("test " + shell_quote(game_path));
    EXPECT_EQ(result.code, 0) << result.text;
    EXPECT_FALSE(contains(result.text, "warning")) << result.text;
}

TEST_F(Kit, StoredOptionsApplyInLaterRunsWinOverTheGamesOwnAndAreRecorded) {
    game.write("main.lua", R"(print("start", cairn.translate("key"))
        cairn.ui.scale = 2
        cairn.spawn { Text = { text = cairn.translate("key") } }
        cairn.after(0.05, function()
          print("later", cairn.ui.scale, cairn.sound.get_volume("music"), cairn.input.bindings("jump")[1], cairn.graphics.bloom)
          cairn.language, cairn.ui.scale, cairn.graphics.bloom = "pl", 1, false
          cairn.sound.set_volume("music", 0.25)
          cairn.input.bind("jump", { "k" })
          cairn.save_options()
        end))");
    EXPECT_TRUE(contains(run("--ticks 9").text, "start\ta key\nlater\t2\t1\tspace\ttrue"));
    const std::string remembered = "start\tklucz\nlater\t1\t0.25\tk\tfalse";
    EXPECT_TRUE(contains(run("--ticks 9 --record " + file("run.replay")).text, remembered));

    output.write(
        "saves/cairn.options.json",
        R"({"version": 1, "value": {"controls fly": ["f"], "ui.scale": 99, "graphics.bloom": false, "time.paused": true}})");
    const CommandResult replayed = run("--replay " + file("run.replay"));
    EXPECT_EQ(replayed.code, 0) << replayed.text;
    EXPECT_TRUE(contains(replayed.text, remembered));
    const std::string stale = run("--ticks 9").text;
    for (const char* expected : {"later\t2\t1\tspace\tfalse", "'controls fly' is ignored", "'ui.scale' is ignored",
                                 "'time.paused' is ignored"}) {
        EXPECT_TRUE(contains(stale, expected));
    }
}

TEST_F(Kit, OnePlayersOwnBindingsAreStoredAndReset) {
    const auto play = [&](const std::string& change) {
        game.write("main.lua", fmt(R"(cairn.after(0.01, function()
            {}
            print(cairn.input.bindings("jump", 1)[1], cairn.input.bindings("jump", 2)[1])
            cairn.save_options()
        end))",
                                   change));
        return run("--ticks 3").text;
    };
    const std::string rebind = R"(cairn.input.bind("jump", { "gamepad_north" }, 2))";
    for (const char* reset : {"cairn.reset_options()", "cairn.input.reset_bindings()"}) {
        play(rebind);
        EXPECT_EQ(play(""), "space\tgamepad_north\n");
        EXPECT_EQ(play(reset), "space\tspace\n");
        EXPECT_EQ(play(""), "space\tspace\n");
    }
}

TEST_F(Kit, CheckListsTheMissingKeysOfALocalOptionsMenu) {
    game.write("main.lua", "cairn.spawn { local_only = true, OptionsMenu = { hidden = { 'Bloom' } } }");
    const std::string warnings = call("check " + shell_quote(game_path)).text;
    EXPECT_TRUE(contains(warnings, "no language has the key 'Full screen'"));
    EXPECT_TRUE(contains(warnings, "no language has the key 'Temporal'"));
    EXPECT_FALSE(warnings.contains("'Bloom'") || warnings.contains("'75%'"));
}

TEST_F(Kit, CheckListsMissingKeysFormsAndGlyphs) {
    game.write("main.lua",
               "print(cairn.translate('helo'))\ncairn.spawn { Button = { text = 'play', translate = true } }");
    game.write("translations/more.csv",
               "key;en;pl;ja;th\nbye;Bye, {name};Pa, {imie};さようなら;ลา\nday.one;day;dzień;;\nday.other;days;dnia;;");
    const CommandResult result = call("check " + shell_quote(game_path));
    EXPECT_EQ(result.code, 1);
    for (const char* expected :
         {"main.lua:1: no language has the key 'helo'", "no language has the key 'play'",
          "he lacks 8 of 10 keys: 'Open', ", "'bye' in pl has {imie}, which the original has not",
          "'day' in pl lacks the plural form .few, .many",
          "more.csv:2: no font has these characters of th: ล (U+0E25), า (U+0E32)",
          "5 characters of ja are in none of the game's fonts"}) {
        EXPECT_TRUE(contains(result.text, expected));
    }
}

TEST_F(Kit, APackHasItsTranslationsAndABrokenFileIsNamedWithItsLine) {
    game.write("main.lua", "cairn.language = 'de' print(cairn.translate('Open'), cairn.translate('key'))");
    ASSERT_EQ(call(fmt("pack {} -o {}", shell_quote(game_path), file("out"))).code, 0);
    EXPECT_TRUE(Process(file("out/play") + " --headless --ticks 1 --saves " + file("saves")).prints("Öffnen\ta key"));
    game.write("fr.po", "msgid \"a\"\nmsgstr \"b");
    EXPECT_TRUE(contains(run("--ticks 1").text, "fr.po:2: the text has no closing quote"));
}

TEST_F(Kit, AModelsNodesAreHiddenByName) {
    game.write("walker.glb", ok(read_file(examples / "animation/hiker.glb")));
    const auto triangles_with = [&](const std::string& line) {
        game.write("main.lua", "local model = cairn.spawn({ Model = { asset = 'game:walker' } }).Model " + line);
        const CommandResult result = run("--ticks 1 --render --size 64x64 --stats " + file("stats.json"));
        EXPECT_EQ(result.code, 0) << result.text;
        return ok(parse_json(ok(read_text(output.path() / "stats.json")), "stats")).find("triangles")->as<double>();
    };
    const double all = triangles_with("assert(not pcall(model.hide_node, model, 'Nose hair'))");
    EXPECT_LT(triangles_with("model.hidden_nodes = model.nodes"), all / 10);
    EXPECT_EQ(triangles_with(
                  "model.hidden_nodes = model.nodes for _, name in ipairs(model.nodes) do model:show_node(name) end"),
              all);
}

TEST_F(Kit, EveryWidgetAndPartComesOutTheSameWhenItsTicksAreRunAgain) {
    game.write("main.lua", ok(read_text(test_files / "games/kit/everything.lua")));
    for (const int seed : {1, 2, 3}) {
        const std::string flags = fmt("--ticks 600 --size 640x480 --random-input --seed {}", seed);
        EXPECT_EQ(hash_of(flags + " --sync-test 5"), hash_of(flags));
    }
}

} // namespace
} // namespace cairn
