// The tool with files as cameras, version control and text editors leave them.
#include "command_fixture.hpp"

#include <cairn/assets/images/png.hpp>

namespace cairn {
namespace {

using namespace std::string_literals;

class OrdinaryFiles : public CommandTest {
protected:
    CommandResult check() const { return call("check " + shell_quote(game_path)); }

    /// It is stored 2 by 1, and is 1 by 2 when upright. An eXIf chunk may follow the pixels.
    static std::string rotated_photo() {
        std::string png = ok(encode_png({2, 1, std::vector<std::uint8_t>(8, 255)}));
        return png.insert(png.size() - 12, "\0\0\0\x1A"s + "eXIf" +
                                               "MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0"s +
                                               "crc!");
    }
};

TEST_F(OrdinaryFiles, APhotoIsUprightButNotAsAModelsTextureFromTheCacheOrAPack) {
    game.write("photo.png", rotated_photo());
    game.write("card.obj", "mtllib card.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl Face\nf 1 2 3\n");
    game.write("card.mtl", "newmtl Face\nmap_Kd photo.png\n");
    game.write("main.lua", R"(local own = cairn.material.get("game:card#Face").texture
        print("widths", cairn.texture.info("game:photo").width, cairn.texture.info(own).width))");
    ASSERT_EQ(call(fmt("pack {} -o {}", shell_quote(game_path), file("out")), "CAIRN_CACHE=" + file("cache")).code, 0);
    EXPECT_TRUE(contains(run("--ticks 1", "CAIRN_CACHE=" + file("cache")).text, "widths\t1\t2"));
    EXPECT_TRUE(Process(file("out/play") + " --headless --ticks 1 --saves " + file("saves")).prints("widths\t1\t2"));
}

TEST_F(OrdinaryFiles, AnObjAndItsMtlMayBeUtf16WithSpacesAtTheirLinesEnds) {
    const auto utf16 = [](std::string_view text) {
        std::string bytes = "\xFF\xFE";
        for (const char letter : text) {
            bytes += {letter, '\0'};
        }
        return bytes;
    };
    game.write("red.png", ok(encode_png({1, 1, {255, 0, 0, 255}})));
    game.write("card.obj", utf16("mtllib card.mtl \r\nv 0 0 0\r\nv 1 0 0\r\nv 0 1 0\r\nusemtl Face \r\nf 1 2 3\r\n"));
    game.write("card.mtl", utf16("newmtl Face \r\nmap_Kd red.png \t\r\n"));
    game.write("main.lua", R"(print(cairn.material.get("game:card#Face").texture))");
    EXPECT_TRUE(contains(run("--ticks 1").text, "game:red\n"));
}

TEST_F(OrdinaryFiles, AGitLfsPointerInPlaceOfAnyFileIsNamed) {
    const std::string pointer =
        "version https://git-lfs.github.com/spec/v1\noid sha256:" + std::string(64, 'a') + "\nsize 9\n";
    game.write("ship.gltf", R"({"asset": {"version": "2.0"}, "buffers": [{"uri": "ship.bin", "byteLength": 4}],
        "bufferViews": [{"buffer": 0, "byteLength": 4}], "images": [{"bufferView": 0}]})");
    const std::array files{"a.png", "b.glb",        "c.fbx",           "d.wav",         "e.mp3",
                           "f.ttf", "g.scene.json", "h.material.json", "i.shader.glsl", "j.tif",
                           "k.r32", "l.map",        "main.lua",        "parts/m.lua",   "ship.bin"};
    for (const char* name : files) {
        game.write(name, pointer);
    }
    std::istringstream lines(check().text);
    std::string named;
    for (std::string line; std::getline(lines, line);) {
        named += line.contains("is only a Git LFS pointer") ? line : "";
    }
    for (const char* name : files) {
        EXPECT_TRUE(contains(named, name));
    }
}

TEST_F(OrdinaryFiles, ALinkThatLoopsIsRefusedByName) {
    game.write("art/keep.txt", "");
    game.write("main.lua", "");
    std::filesystem::create_directory_symlink("..", game.path() / "art/a");
    std::filesystem::create_directory_symlink("..", game.path() / "art/b");
    for (const CommandResult& result : {check(), run("--ticks 1")}) {
        EXPECT_EQ(result.code, 1);
        EXPECT_TRUE(contains(result.text, "art/a is a link that loops"));
    }
}

TEST_F(OrdinaryFiles, ATextThatIsSpeltLikeAnIdPassesTheCheck) {
    game.write("cover.png", ok(encode_png({1, 1, {0, 0, 0, 255}})));
    game.write("end.scene.json", R"({"name": "game:over", "tags": ["game:over"], "Text": {"text": "game:over"}})");
    game.write("main.lua", R"(print("game:over") print "game:over"
        local handlers, state = { ["game:over"] = print }, nil
        local function later(e)
          if state == "game:over" or "game:over" ~= state then error("game:over") end
          e:send("game:over", ("game:over"):upper(), cairn.find("game:over"))
          cairn.spawn { name = "game:over", tags = { "game:over" }, Text = { text = state and "game:over" or "" } }
          cairn.draw.text("game:over", { 0, 0 })
        end)");
    const CommandResult quiet = check();
    EXPECT_EQ(quiet.code, 0);
    EXPECT_FALSE(contains(quiet.text, "game:over"));

    game.write("main.lua", "local function emit(event) end\nemit('game:paused')");
    const CommandResult with_warning = check();
    EXPECT_EQ(with_warning.code, 0);
    EXPECT_TRUE(contains(with_warning.text, "main.lua:2: 'game:paused' looks like an asset ID"));
}

TEST_F(OrdinaryFiles, AStringThatLeadsToAnAssetMustNameOne) {
    game.write("crate.png", ok(encode_png({1, 1, {0, 0, 0, 255}})));
    game.write("main.lua", R"(local THEME = "game:first"
        local LEVELS = { "game:second" }
        local SOUNDS = { hit = "game:third" }
        local function show(label, model) cairn.spawn { name = label, Model = { asset = model } } end
        local function later(e, n)
          cairn.sound.play(THEME) cairn.change_scene(LEVELS[n]) cairn.sound.play(SOUNDS.hit)
          show("game:label", "game:fourth")
          cairn.assets.load { "game:fifth" }
          e.Model.materials = { Wood = n > 1 and "game:sixth" or nil }
          cairn.spawn { prefab = "game:seventh" }
          return "game:craet"
        end)");
    const CommandResult result = check();
    EXPECT_EQ(result.code, 1);
    for (const char* name : {"first", "second", "third", "fourth", "fifth", "sixth", "seventh", "craet"}) {
        EXPECT_TRUE(contains(result.text, fmt("there is no asset 'game:{}'", name)));
    }
    EXPECT_TRUE(contains(result.text, "8 errors"));
}

} // namespace
} // namespace cairn
