// Two games never share saves or stored values by accident, and one game keeps its own.
#include "command_fixture.hpp"

namespace cairn {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view saves = "cairn.save('a', 'mine') cairn.store('score', 7)";
constexpr std::string_view reads = "print(cairn.stored('score'), (cairn.list_saves()[1] or {}).info, cairn.load('a'))";

class SaveOwners : public CommandTest {
protected:
    struct Game {
        std::string folder;
        std::string settings = "{}";
        std::string part;
    };

    std::string play(const Game& played_game, std::string_view script, const std::string& flags = "") const {
        const std::string part = played_game.part.empty() ? "" : fmt("cairn.part('{}')", played_game.part);
        game.write(played_game.folder + "/cairn.json", played_game.settings);
        game.write(played_game.folder + "/main.lua", fmt("{} {}", script, part));
        return call(fmt("run {} --headless --ticks 0 {}", shell_quote(game.path() / played_game.folder), flags),
                    "XDG_DATA_HOME=" + file(""))
            .text;
    }

    /// Whether `reader` can open what `writer` saved, when they share a save folder.
    bool opens(const Game& writer, const Game& reader) const {
        fs::remove_all(output.path() / "saves");
        play(writer, saves, "--saves " + file("saves"));
        const std::string text = play(reader, reads, "--saves " + file("saves"));
        EXPECT_TRUE(text.contains("7\tmine\ttrue") || text.contains("nil\tnil\tfalse\ta.save: belongs to another game"))
            << text;
        return text.contains("7\tmine\ttrue");
    }
};

TEST_F(SaveOwners, NewGamesOfOneNameHaveAFolderEachWhichMovesWithThem) {
    const auto run_with = [&](const std::string& folder, std::string_view script) {
        game.write(folder + "/main.lua", script);
        return call(fmt("run {} --headless --ticks 0", shell_quote(game.path() / folder)), "XDG_DATA_HOME=" + file(""));
    };
    for (const char* folder : {"one/my \"game\"", "two/my \"game\"/"}) {
        ASSERT_EQ(call("new " + shell_quote(game.path() / folder)).code, 0);
    }
    run_with("one/my \"game\"", saves);
    EXPECT_TRUE(
        contains(run_with("two/my \"game\"", "print(cairn.stored('score'), #cairn.list_saves())").text, "nil\t0"));
    fs::rename(game.path() / "one/my \"game\"", game.path() / "renamed");
    EXPECT_TRUE(contains(run_with("renamed", reads).text, "7\tmine\ttrue"));
    EXPECT_TRUE(list_files(output.path() / "cairn").front().starts_with("mygame-"));
}

TEST_F(SaveOwners, AnotherGameIsRefused) {
    EXPECT_FALSE(
        opens({"a", R"({"save_folder": "a", "title": "Go"})"}, {"a", R"({"save_folder": "b", "title": "Go"})"}));
    EXPECT_FALSE(opens({"a", R"({"save_folder": "chess"})"}, {"b"}));
    EXPECT_FALSE(opens({"a", R"({"title": "Chess"})", "Board"}, {"b", R"({"title": "Go"})", "Board"}));
    EXPECT_FALSE(opens({"a", R"({"title": "A:B"})"}, {"b", R"({"title": "A?B"})"}));
    EXPECT_FALSE(opens({"one/game", "{}", "Knight"}, {"two/game", "{}", "Stone"}));
    EXPECT_FALSE(opens({"a"}, {"b", R"({"save_folder": "go"})"}));
}

TEST_F(SaveOwners, AGameThatIsRenamedMovedOrPatchedOpensItsOwn) {
    EXPECT_TRUE(opens({"a", R"({"save_folder": "x", "title": "Old"})", "Old"},
                      {"b", R"({"save_folder": "x", "title": "New"})", "New"}));
    EXPECT_TRUE(opens({"a", R"({"title": "Quest: II"})"}, {"b", R"({"save_folder": "Quest_ II", "title": "New"})"}));
    EXPECT_TRUE(opens({"a", R"({"title": "Go"})", "Old"}, {"b", R"({"title": "Go"})", "New"}));
    EXPECT_TRUE(opens({"a", R"({"title": "Old"})", "Old"}, {"a", R"({"title": "New"})", "New"}));
    EXPECT_TRUE(opens({"v1", "{}", "Hero"}, {"v2", "{}", "Hero"}));
    EXPECT_TRUE(opens({"v1"}, {"v2"}));
}

TEST_F(SaveOwners, APackedGameOpensThoseOfItsSource) {
    const Game source{"game", "{}", "Hero"};
    play(source, saves);
    play(source, reads);
    ASSERT_EQ(call(fmt("pack {} -o {}", shell_quote(game.path() / "game"), file("out"))).code, 0);
    EXPECT_TRUE(
        Process(fmt("XDG_DATA_HOME={} {} --headless --ticks 0", file(""), file("out/play"))).prints("7\tmine\ttrue"));
}

TEST_F(SaveOwners, AnotherGameNeitherReplacesNorDeletesThemAndTheErrorNamesTheOwner) {
    const Game chess{"a", R"({"title": "Chess"})"};
    const std::string shared = "--saves " + file("saves");
    play(chess, saves, shared);
    const std::string text = play(
        {"b", R"({"title": "Go"})"},
        "print(cairn.store('score', 1), cairn.store('score', nil), cairn.delete_save('a')) cairn.save('a')", shared);
    EXPECT_TRUE(contains(text, "false\tfalse\tfalse\ta.save: belongs to another game, 'Chess', and this is 'Go'"));
    EXPECT_TRUE(contains(play(chess, reads, shared), "7\tmine\ttrue"));
}

TEST_F(SaveOwners, AStoredValueThatNamesNoGameIsAnyones) {
    output.write("cairn/Go/score.json", R"({"version": 1, "value": 7})");
    EXPECT_TRUE(contains(play({"b", R"({"title": "Go"})"}, "print(cairn.stored('score'), cairn.store('score', 8))"),
                         "7\ttrue"));
}

} // namespace
} // namespace cairn
