#include "command_fixture.hpp"

#include <cairn/assets/images/compression.hpp>
#include <cairn/assets/images/png.hpp>
#include <cairn/assets/packs/pack.hpp>
#include <cairn/core/hash.hpp>
#include <cairn/runner/file_hashes.hpp>

#include <algorithm>

namespace cairn {
namespace {

namespace fs = std::filesystem;

class Packing : public CommandTest {
protected:
    CommandResult pack(const std::string& name = "out") const {
        return call(fmt("pack {} -o {}", shell_quote(game_path), file(name)));
    }

    /// Runs the packed game from another working directory, and with no variable of ours.
    CommandResult play(const std::string& flags, const std::string& name = "out") const {
        Process process(
            fmt("env -C / -u CAIRN_CACHE HOME={} {} --headless {}", file("home"), file(name + "/play"), flags));
        const int code = process.wait();
        return {code, process.out() + process.log()};
    }

    std::map<std::string, std::string> contents_of(const std::string& name) const {
        std::map<std::string, std::string> contents;
        for (const std::string& each : list_files(output.path() / name)) {
            contents[each] = ok(read_file(output.path() / name / each));
        }
        return contents;
    }

    std::string bytes_of(const std::string& name) const { return ok(read_file(output.path() / name)); }
};

class PackedExample : public Packing, public testing::WithParamInterface<std::string> {};

TEST_P(PackedExample, ARecordingOfItReplaysInTheToolToTheSamePicture) {
    fs::copy(examples, game.path(), fs::copy_options::recursive);
    game_path = game.path() / GetParam();
    ASSERT_EQ(pack().code, 0);
    const CommandResult packed = play(fmt("--random-input --ticks 90 --size 320x180 --record {}", file("run.replay")));
    ASSERT_EQ(packed.code, 0) << packed.text;
    // The player draws with the system's driver, so both pictures are the tool's.
    const CommandResult source = run(fmt("--replay {} --screenshot {}", file("run.replay"), file("source.png")));
    EXPECT_EQ(source.code, 0) << source.text;
    EXPECT_FALSE(contains(source.text, "warning"));
    EXPECT_EQ(
        call(fmt("run {} --headless --replay {} --screenshot {}", file("out"), file("run.replay"), file("packed.png")))
            .code,
        0);
    EXPECT_TRUE(bytes_of("source.png") == bytes_of("packed.png"));
}

INSTANTIATE_TEST_SUITE_P(Examples, PackedExample, testing::Values("character", "island", "materials"),
                         [](const auto& test) { return test.param; });

TEST_F(Packing, AModuleAmongTheTestsIsShippedOnlyIfTheGameNamesIt) {
    game.write("main.lua", "print(require('tests.bot'), (pcall(require, 'tests.' .. 'secret')))");
    game.write("tests/bot.lua", "return require('tests/moves')");
    game.write("tests/moves.lua", "return 'jump'");
    game.write("tests/secret.lua", "return true");
    ASSERT_EQ(pack().code, 0);
    EXPECT_EQ(play("--ticks 1").text, "jump\tfalse\n");
    const std::string recording = file("run.replay");
    ASSERT_EQ(run("--ticks 1 --record " + recording).code, 0);
    game.write("tests/moves.lua", "cairn.spawn {} return 'duck'");
    game.write("tests/secret.lua", "return false");
    const std::string changes = run("--replay " + recording).text;
    EXPECT_TRUE(contains(changes, "tests/moves.lua has changed") && !contains(changes, "secret")) << changes;
}

TEST_F(Packing, APathThatAPackCannotListIsRefused) {
    game.write("main.lua", "");
    for (const auto& [path, cause] :
         {std::pair("art\\red.material.json", "has a backslash"), std::pair("M\xF6"
                                                                            "bel/red.material.json",
                                                                            "is not UTF-8")}) {
        game.write(path, "{}");
        const CommandResult result = pack();
        EXPECT_TRUE(result.code == 1 && contains(result.text, cause)) << result.text;
        fs::remove(game.path() / path);
        fs::remove(game.path() / "assets.json");
    }
}

TEST_F(Packing, TwiceGivesTheSameBytesWithOrWithoutTheCache) {
    copy_into_game(test_files / "formats/content");
    const std::string cache = "CAIRN_CACHE=" + file("cache");
    ASSERT_EQ(call(fmt("pack {} -o {}", shell_quote(game_path), file("first")), cache).code, 0);
    ASSERT_EQ(call(fmt("pack {} -o {}", shell_quote(game_path), file("second")), cache).code, 0);
    EXPECT_TRUE(contents_of("first") == contents_of("second"));
}

TEST_F(Packing, EveryTypeOfAssetAndAShaderPlayWithNoSourceFiles) {
    copy_into_game(test_files / "formats/content");
    ASSERT_EQ(pack("my game").code, 0);
    fs::remove_all(game.path());
    const CommandResult result = play(fmt("--ticks 2 --size 64x64 --screenshot {}", file("shot.png")), "my game");
    EXPECT_EQ(result.code, 0) << result.text;
    EXPECT_TRUE(contains(result.text, "every asset is as it was made"));
}

TEST_F(Packing, MapsArePackedCompressedByTheirSlotsAndScriptsStillReadThemExactly) {
    Image image{256, 256};
    for (int index = 0; index < 256 * 256; ++index) {
        image.pixels.append_range(std::array{index % 256, index / 256, 200 + index % 3, 255});
    }
    game.write("wall.png", ok(encode_png(image)));
    game.write("cairn.json", R"({"graphics": {"texture_compression": "on"}})");
    game.write("bumpy.material.json", R"({"normal_map": "game:wall"})");
    game.write("main.lua", R"(
        cairn.spawn { scale = vec3(3, 3, 3), Model = { material = { texture = { image = "game:wall" } } } }
        print(cairn.texture.get_pixel("game:wall", 1, 0).b == cairn.texture.get_pixel("game:wall", 4, 0).b))");
    ASSERT_EQ(pack().code, 0);
    const std::shared_ptr<const Pack> packed = ok(Pack::open(output.path() / "out" / pack_file));
    for (const ImageUse use : {ImageUse::color, ImageUse::data, ImageUse::normals}) {
        EXPECT_EQ(packed->has(Pack::Section::image, compressed_entry(image, use)), use != ImageUse::data);
    }
    const std::string flags = fmt("--ticks 1 --size 64x64 --stats {} --screenshot ", file("stats.json"));
    ASSERT_EQ(run(flags + file("tool.png")).code, 0);
    EXPECT_TRUE(contains(play(flags + file("player.png")).text, "true"));
    EXPECT_TRUE(bytes_of("tool.png") == bytes_of("player.png"));
    EXPECT_TRUE(contains(bytes_of("stats.json"), R"("texture_bytes": 87408)"));
}

TEST_F(Packing, TheFirstFormatOfPackStillOpens) {
    fs::copy(test_files / "formats/1.pack", game.path() / "game.pack");
    const CommandResult result = run(fmt("--ticks 2 --size 64x64 --screenshot {}", file("shot.png")));
    EXPECT_EQ(result.code, 0) << result.text;
    EXPECT_TRUE(contains(result.text, "every asset is as it was made"));
}

TEST_F(Packing, ThePlayerIsSmallAndHasNothingOfTheToolsAndEveryLicence) {
    game.write("main.lua", "");
    ASSERT_EQ(pack().code, 0);
    std::size_t total = 0;
    for (const auto& [name, bytes] : contents_of("out")) {
        total += bytes.size();
        for (const char* unwanted : {"assimp", "draco", "imgui", "jpeg", "shaderc", "tiff", "webp", "X11", "vulkan"}) {
            EXPECT_FALSE(name.contains(unwanted)) << name;
        }
    }
    EXPECT_LT(total, 40'000'000);
    const std::string player = bytes_of("out/play");
    for (const char* unwanted : {"KHR_draco_mesh_compression", "shaderc_", "ImGui", "/env-", CAIRN_ROOT}) {
        EXPECT_FALSE(player.contains(unwanted)) << unwanted;
    }
    int licences = 0;
    std::istringstream list(bytes_of("out/licenses/README.txt"));
    for (std::string line; std::getline(list, line);) {
        if (line.contains(": ")) {
            EXPECT_FALSE(list_files(output.path() / "out/licenses" / line.substr(0, line.find(' '))).empty()) << line;
            ++licences;
        }
    }
    EXPECT_GT(licences, 20);
}

/// In lower case, with one space in place of all that is between its words.
std::string words_of(std::string_view text) {
    std::string words = " ";
    for (const char letter : lower_case(text)) {
        words += std::isalnum(static_cast<unsigned char>(letter)) != 0 ? std::string(1, letter)
                 : words.ends_with(' ')                                ? ""
                                                                       : " ";
    }
    return words;
}

TEST_F(Packing, ForWindowsWithNoPlayerSaysHowToGetOne) {
    game.write("main.lua", "");
    const CommandResult result =
        call(fmt("pack {} --target Windows --player {} -o {}", shell_quote(game_path), file("none.exe"), file("out")));
    EXPECT_EQ(result.code, 1);
    EXPECT_TRUE(contains(result.text, "`./dev windows` makes it"));
    EXPECT_FALSE(fs::exists(output.path() / "out"));
}

TEST_F(Packing, EveryLicenceIsItsRealText) {
    // From each licence's terms, which a notice that refers to them does not quote.
    const std::map<std::string, std::string> terms{
        {"Apache-2.0", "grant of patent license"},
        {"BSD-", "redistribution and use in source and binary forms"},
        {"BSL-", "permission is hereby granted free of charge"},
        {"FTL", "royalty free perpetual and irrevocable right"},
        {"GCC-exception", "eligible compilation process"},
        {"GPL-", "end of terms and conditions"},
        {"MIT", "permission is hereby granted"},
        {"Bitstream-Vera", "to any person obtaining a copy of the fonts accompanying this license"},
        {"OFL-", "permission is hereby granted free of charge"},
        {"Unicode-", "permission is hereby granted free of charge"},
        {"Zlib", "must not be misrepresented"},
        {"bzip2-", "must not be misrepresented"},
        {"zlib-", "must not be misrepresented"},
    };
    game.write("main.lua", "");
    const CommandResult result = pack();
    ASSERT_EQ(result.code, 0) << result.text;
    std::istringstream list(bytes_of("out/licenses/README.txt"));
    for (std::string line; std::getline(list, line);) {
        if (!line.contains(": ")) {
            continue;
        }
        std::string words;
        for (const auto& [name, text] : contents_of("out/licenses/" + line.substr(0, line.find(' ')))) {
            EXPECT_GT(text.size(), 500) << line << ": " << name;
            words += words_of(text);
        }
        int named = 0;
        for (const auto& [licence, clause] : terms) {
            named += line.contains(licence) ? 1 : 0;
            EXPECT_TRUE(!line.contains(licence) || words.contains(clause)) << line << " lacks " << licence;
        }
        EXPECT_GT(named, 0) << line;
    }
}

TEST_F(Packing, RepackingKeepsWhatTheUserAddedOrChangedAndRestoresTheRest) {
    game.write("main.lua", "");
    ASSERT_EQ(pack().code, 0);
    auto expected = contents_of("out");
    for (const char* name : {"lib/libmine.so", "lib/plugins/a.so", "licenses/mine/LICENSE", "licenses/cairn/NOTE",
                             "licenses/README.txt", "lib/libzstd.so.1"}) {
        output.write(fmt("out/{}", name), expected[name] = "mine");
    }
    fs::create_symlink("libmine.so", output.path() / "out/lib/libmine.so.1");
    expected["lib/libmine.so.1"] = "mine";
    fs::remove(output.path() / "out/lib/libstdc++.so.6");
    for (int time = 0; time < 2; ++time) {
        const CommandResult result = pack();
        EXPECT_EQ(result.code, 0);
        EXPECT_TRUE(
            contains(result.text, "libzstd.so.1: differs from the file that Cairn shipped, so it is not replaced"));
        EXPECT_TRUE(contents_of("out") == expected);
    }
    EXPECT_TRUE(fs::is_symlink(output.path() / "out/lib/libmine.so.1"));
}

TEST_F(Packing, ReplacesAndRemovesWhatAnotherVersionShipped) {
    game.write("main.lua", "");
    ASSERT_EQ(pack("fresh").code, 0);
    FileHashes shipped;
    for (const char* name : {"lib/libgone.so", "lib/libzstd.so.1", "licenses/gone/COPYING", "lib/libchanged.so"}) {
        output.write(fmt("out/{}", name), "older");
        shipped[name] = hash_bytes("older");
    }
    output.write("out/lib/libchanged.so", "mine");
    PackWriter writer(output.path() / "out/game.pack");
    writer.add({Pack::Section::about, "shipped", to_bytes(shipped)});
    ok(writer.finish());
    ASSERT_EQ(pack().code, 0);
    auto expected = contents_of("fresh");
    expected["lib/libchanged.so"] = "mine";
    EXPECT_TRUE(contents_of("out") == expected);
    EXPECT_FALSE(fs::exists(output.path() / "out/licenses/gone"));
}

TEST_F(Packing, OverAPackWithNoListKnowsWhatTheFirstReleaseShipped) {
    game.write("main.lua", "");
    ASSERT_EQ(pack("fresh").code, 0);
    output.write("out/play", "\177ELF");
    for (const char* name : {"lib/libzstd.so.1", "lib/libz.so.1", "lib/libstdc++.so.6", "licenses/pcre2/COPYING",
                             "licenses/cairn/LICENSE", "lib/libmine.so", "licenses/zstd/MINE"}) {
        output.write(fmt("out/{}", name), "older");
    }
    fs::copy(test_files / "formats/1.pack", output.path() / "out/game.pack");
    output.write("out/licenses/README.txt", "changed later");
    fs::last_write_time(output.path() / "out/licenses/README.txt",
                        fs::last_write_time(output.path() / "out/game.pack") + std::chrono::minutes(1));
    ASSERT_EQ(pack().code, 0);
    auto expected = contents_of("fresh");
    expected["lib/libmine.so"] = expected["licenses/zstd/MINE"] = "older";
    expected["licenses/README.txt"] = "changed later";
    EXPECT_TRUE(contents_of("out") == expected);
}

TEST_F(Packing, RefusesAFolderWhosePackOrPlayerIsAnotherKindOfFile) {
    game.write("main.lua", "");
    output.write("out/game.pack", "another engine's");
    EXPECT_TRUE(contains(pack().text, "game.pack: is not a Cairn pack"));
    output.write("out/game.pack", ok(read_file(test_files / "formats/1.pack")));
    output.write("out/play", "#!/bin/sh");
    EXPECT_TRUE(contains(pack().text, "play: is not a program"));
    EXPECT_EQ(bytes_of("out/play"), "#!/bin/sh");
}

TEST_F(Packing, ABrokenGameLeavesNothingAndAnEarlierPackIntact) {
    game.write("main.lua", "print('first')");
    ASSERT_EQ(pack("earlier").code, 0);
    game.write("main.lua", "\ncairn.spawn { Model = { asset = 'game:gone' } }");
    const CommandResult result = pack();
    EXPECT_EQ(result.code, 1);
    EXPECT_TRUE(contains(result.text, "main.lua:2:"));
    EXPECT_EQ(pack("earlier").code, 1);
    EXPECT_EQ(std::distance(fs::directory_iterator(output.path()), {}), 1);
    EXPECT_TRUE(contains(play("--ticks 1", "earlier").text, "first"));
}

TEST_F(Packing, ReplacesOnlyItsOwnFilesAndIsNoPartOfTheGameAroundIt) {
    game.write("main.lua", "print('first')");
    output.write("notes/todo.txt", "mine");
    EXPECT_TRUE(contains(pack("notes").text, "neither an empty folder nor a packed game"));

    const std::string inside = fmt("pack {0} -o {0}/out", shell_quote(game_path));
    ASSERT_EQ(call(inside).code, 0);
    const std::string first = ok(read_file(game_path / "out/game.pack"));
    game.write("out/icon.png", ok(encode_png({1, 1, {0, 0, 0, 255}})));
    ASSERT_EQ(call(inside).code, 0);
    EXPECT_TRUE(ok(read_file(game_path / "out/game.pack")) == first);
    EXPECT_TRUE(fs::exists(game_path / "out/icon.png"));
}

TEST_F(Packing, DamageAnywhereIsAnErrorThatNamesTheDamagedFile) {
    copy_into_game(test_files / "formats/content");
    ASSERT_EQ(pack().code, 0);
    const std::string whole = bytes_of("out/game.pack");
    std::string text;
    for (std::size_t at = 0; at < whole.size(); at += at < 3000 ? 61 : whole.size() / 12) {
        std::string damaged = whole;
        damaged[at] ^= 0x10;
        output.write("out/game.pack", damaged);
        const CommandResult result = play("--ticks 2");
        // What is not read cannot fail, and then all else must be right.
        EXPECT_TRUE(result.code == 0 ? contains(result.text, "every asset is as it was made")
                                     : contains(result.text, "game.pack"))
            << at;
        EXPECT_LE(result.code, 1) << at;
        text += result.text;
    }
    for (const char* asset : {"main.lua: is damaged", "pennant.gltf: is damaged", "checks.png: is damaged"}) {
        EXPECT_TRUE(contains(text, asset));
    }
    output.write("out/game.pack", whole.substr(0, whole.size() - 1));
    EXPECT_TRUE(contains(play("").text, "is damaged or cut short"));
    output.write("out/game.pack", std::string(whole).replace(8, 1, "\2"));
    EXPECT_TRUE(contains(play("").text, "is version 2 of its format"));
    fs::remove(output.path() / "out/game.pack");
    EXPECT_TRUE(contains(play("").text, "game.pack cannot be read"));
}

} // namespace
} // namespace cairn
