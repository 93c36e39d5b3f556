// The rendering examples against their reference pictures. After a change that is meant to show, run these with
// CAIRN_UPDATE_PICTURES=1 and look at what they write.
#include "process.hpp"

#include <cairn/assets/images/png.hpp>
#include <cairn/cli/picture_match.hpp>
#include <cairn/import/image.hpp>

namespace cairn {
namespace {

testing::AssertionResult look_alike(const Image& first, const Image& second) {
    const PictureMatch match = match_pictures(first, second);
    return testing::AssertionResult(match.matches) << match.summary;
}

class Pictures : public testing::Test {
protected:
    /// Renders a copy of the example, with the first `from` in its main.lua replaced.
    Image picture_of(const std::string& example, std::string_view quality, std::string_view size,
                     std::string_view from = "", std::string_view to = "") {
        const TempFolder game;
        std::filesystem::copy(examples / example, game.path(), std::filesystem::copy_options::recursive);
        std::string main = ok(read_text(game.path() / "main.lua"));
        game.write("main.lua", main.replace(main.find(from), from.size(), to));
        return picture_of(game, quality, fmt("--ticks 30 --size {}", size));
    }

    Image picture_of(const TempFolder& game, std::string_view quality, std::string_view flags) {
        const std::filesystem::path shot = output.path() / "shot.png";
        Process process(
            fmt("CAIRN_GPU=software CAIRN_VALIDATE=1 CAIRN_QUALITY={} {} run {} --headless --screenshot {} {}", quality,
                tool, shell_quote(game.path()), shell_quote(shot), flags));
        EXPECT_EQ(process.wait(), 0) << process.log();
        EXPECT_EQ(process.out(), "");
        return ok(import_image(ok(read_file(shot))));
    }

    static Image reference(const std::string& path) { return ok(import_image(ok(read_file(examples / ".." / path)))); }

    static void compare(const Image& picture, const std::string& path) {
        if (std::getenv("CAIRN_UPDATE_PICTURES") != nullptr) {
            ok(write_file(examples / ".." / path, ok(encode_png(picture))));
        }
        EXPECT_TRUE(look_alike(picture, reference(path))) << path;
    }

    TempFolder output;
};

class Example : public Pictures, public testing::WithParamInterface<std::string> {};

TEST_P(Example, LooksAsInTheDocsAtHighQuality) {
    compare(picture_of(GetParam(), "high", "640x360"), fmt("docs/images/{}.png", GetParam()));
}

TEST_P(Example, LooksAsItDidAtLowQuality) {
    compare(picture_of(GetParam(), "low", "320x180"), fmt("apps/tests/pictures/{}.png", GetParam()));
}

INSTANTIATE_TEST_SUITE_P(Rendering, Example, testing::Values("lighting", "shadows", "parallax", "materials"),
                         [](const auto& test) { return test.param; });

TEST_F(Pictures, TheToleranceDoesNotHideOneLightsShadows) {
    EXPECT_FALSE(look_alike(picture_of("shadows", "low", "320x180", "range = 9, shadows = true", "range = 9"),
                            reference("apps/tests/pictures/shadows.png")));
}

TEST_F(Pictures, DebugShapesFromLuaLastATickOrTheirSeconds) {
    const TempFolder game;
    game.write("main.lua", R"(
        cairn.spawn { position = vec3(0, 0, 10), Camera = { projection = "orthographic", tonemap = "none" } }
        cairn.spawn { Environment = { background = "#000000" } }
        cairn.debug.line(vec3(-5, 4.05, 0), vec3(5, 4.05, 0))
        cairn.debug.box(vec3(0.05, 0.05, 0), vec3(2, 2, 2), nil, { color = "#ff0000", seconds = 1 })
        local Marker = cairn.part("Marker")
        function Marker:update()
          cairn.debug.arrow(vec3(cairn.time.tick + 0.05, -4, 0), vec3(cairn.time.tick + 0.05, -2, 0), { color = "#00ff00" })
        end
        function Marker:frame_update() cairn.debug.sphere(vec3(-3, 0.05, 0), 1, { color = "#0000ff" }) end
        cairn.spawn { Marker = {} })");
    const Image picture = picture_of(game, "low", "--ticks 3 --size 100x100");
    const auto channel = [&](int x, int y, int index) { return picture.pixels.at(4 * (100 * y + x) + index); };
    EXPECT_EQ(channel(50, 9, 0), 0);
    EXPECT_EQ(channel(60, 50, 0), 255);
    EXPECT_EQ(channel(70, 85, 1), 0);
    EXPECT_EQ(channel(80, 85, 1), 255);
    EXPECT_EQ(channel(25, 49, 2), 255);
}

TEST_F(Pictures, AShaderThatDoesNotCompileEndsAHeadlessRunThatDraws) {
    const TempFolder game;
    game.write("main.lua", R"(cairn.spawn { Model = { material = { shader = "game:bad" } } })");
    game.write("bad.shader.glsl", "void surface(inout Surface s) {\n    s.colour = vec3(1);\n}");
    Process process(fmt("{} run {} --headless --render --ticks 1", tool, shell_quote(game.path())));
    EXPECT_EQ(process.wait(), 1);
    EXPECT_TRUE(contains(process.log(), "bad.shader.glsl:2: 'colour'"));
}

TEST_F(Pictures, AMisspeltQualityIsAnError) {
    Process process(
        fmt("CAIRN_QUALITY=hihg {} run {} --headless --render --ticks 1", tool, shell_quote(examples / "hello")));
    EXPECT_EQ(process.wait(), 1);
    EXPECT_TRUE(contains(process.log(), "CAIRN_QUALITY"));
}

} // namespace
} // namespace cairn
