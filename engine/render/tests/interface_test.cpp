#include "overlay/interface_quads.hpp"
#include "render_fixture.hpp"

#include <cairn/schema/json.hpp>

#include <ranges>

namespace cairn {
namespace {

using glm::ivec2;

class InterfacePicture : public RenderFixture {
protected:
    InterfacePicture() { add_flat_view(); }

    /// Calls a function of `cairn.draw` with a list of arguments.
    void call_draw(std::string_view name, std::string_view json) {
        const Function& function = *std::ranges::find(world.functions, fmt("draw.{}", name), &Function::name);
        List arguments = ok(parse_json(json, "test")).as<List>();
        arguments.resize(function.parameters.size());
        ok(conform_arguments(function, arguments, entity_lookup(world)));
        ok(function.invoke({world, {}}, arguments));
    }

    /// The sum of a channel's stored values over the picture, where a full pixel counts 1.
    double channel_sum(int channel = 0) const {
        double sum = 0;
        for (std::size_t index = channel; index < picture.pixels.size(); index += 4) {
            sum += picture.pixels[index] / 255.0;
        }
        return sum;
    }

    /// Red at the left and green at the right.
    std::string two_colors() {
        return make_image({8, 8},
                          [](int x, int) { return x < 4 ? glm::ivec4(255, 0, 0, 255) : glm::ivec4(0, 128, 0, 255); });
    }
};

TEST_F(InterfacePicture, ShapesCoverTheirAreas) {
    call_draw("rect", R"([[60, 50, 0], [-50, -30, 0], {"color": "#ff0000"}])");
    call_draw("circle", R"([[75, 75, 0], 20, {"color": "#00ff00", "width": 5}])");
    call_draw("line", R"([[10, 55, 0], [40, 95, 0], {"color": "#0000ff", "width": 4}])");
    EXPECT_EQ(draw().draw_calls, 1);
    EXPECT_EQ(extent().from, ivec2(10, 20));
    EXPECT_EQ(channel_sum(0), 50 * 30);
    EXPECT_NEAR(channel_sum(1), std::numbers::pi * (20 * 20 - 15 * 15), 3);
    EXPECT_NEAR(channel_sum(2), 50 * 4 + std::numbers::pi * 2 * 2, 3);
}

TEST_F(InterfacePicture, AThinLineFillsOneColumnAndHugeShapesStayInPlace) {
    call_draw("line", R"([[30, -1e12, 0], [30, 1e12, 0], {"color": "#ff0000"}])");
    call_draw("rect", R"([[70, -1e15, 0], [1e15, 2e15, 0], {"color": "#00ff00", "radius": 4}])");
    call_draw("circle", R"([[1e300, 0, 0], 1e299])");
    call_draw("line", R"([[-1e308, 1e308, 0], [1e308, 1e308, 0]])");
    call_draw("text", R"(["far", [1e300, 0, 0]])");
    draw();
    EXPECT_EQ(extent().from, ivec2(30, 0));
    EXPECT_NEAR(channel_sum(0), 100, 0.5);
    EXPECT_EQ(channel_sum(1), 30 * 100);
}

TEST_F(InterfacePicture, ADrawingOnAWidgetIsCutOffAtItsEdges) {
    add(R"({"name": "map", "Panel": {"offset": [20, 30], "width": 40, "height": 40, "background": "#000000"}})");
    call_draw("rect", R"([[10, 10, 0], [500, 500, 0], {"color": "#ff0000", "widget": "map"}])");
    call_draw("line", R"([[-50, -50, 0], [90, 90, 0], {"color": "#00ff00", "widget": "map", "width": 2}])");
    draw();
    EXPECT_EQ(extent().from, ivec2(30, 40));
    EXPECT_EQ(extent().to, ivec2(60, 70));
    EXPECT_EQ(extent(1).from, ivec2(20, 30));
    EXPECT_EQ(extent(1).to, ivec2(60, 70));
}

TEST_F(InterfacePicture, AnImageShowsItsOwnColorsAndARegionNoneOfItsNeighbours) {
    const std::string id = two_colors();
    add(fmt(R"({{"Image": {{"asset": "{}", "offset": [0, 0], "width": 40}}}})", id));
    add(fmt(R"({{"Image": {{"asset": "{}", "offset": [50, 50], "width": 40, "height": 40,
                           "region": {{"position": [4, 0, 0], "size": [4, 8, 0]}}}}}})",
            id));
    EXPECT_EQ(draw().draw_calls, 1);
    EXPECT_TRUE(near(at(5, 20), {1, 0, 0}));
    EXPECT_TRUE(near(at(50, 70), {0, srgb_to_linear(128 / 255.0), 0}, 0.005));
    call_draw("image", fmt(R"(["{}", [0, 50, 0], [40, 40, 0]])", two_colors()));
    EXPECT_EQ(draw().draw_calls, 2);
    EXPECT_TRUE(near(at(5, 70), {1, 0, 0}));
}

TEST_F(InterfacePicture, ASkinKeepsItsBorder) {
    const std::string id = make_image({12, 12}, [](int x, int y) {
        return std::min({x, y, 11 - x, 11 - y}) < 4 ? glm::ivec4(255, 0, 0, 255) : glm::ivec4(0, 255, 0, 255);
    });
    add(fmt(
        R"({{"Theme": {{"panel_image": "{}", "slice": 4}}, "Panel": {{"offset": [10, 10], "width": 80, "height": 50}}}})",
        id));
    draw();
    EXPECT_EQ(channel_sum(1), 72 * 42);
    EXPECT_EQ(channel_sum(0), 80 * 50 - 72 * 42);
}

TEST_F(InterfacePicture, OverlayMeshesGoOverEverythingWithinTheirClipsAndFollowTheirImage) {
    add(R"({"Panel": {"offset": [0, 0], "grow": 1, "background": "#0000ff"}})");
    const auto image = std::make_shared<Image>(1, 1, std::vector<std::uint8_t>{255, 255, 0, 255});
    const std::array<OverlayVertex, 3> red{
        {{0, 0, 0, 0, 0xff0000ff}, {400, 0, 0, 0, 0xff0000ff}, {0, 400, 0, 0, 0xff0000ff}}};
    const std::array<OverlayVertex, 3> white{{{0, 0}, {400, 0}, {0, 400}}};
    std::array<std::uint16_t, 3> indices{0, 1, 2};
    const std::array<OverlayMesh, 3> meshes{{
        {red, indices, {10, 20}, {30, 50}},
        {white, indices, {60, 60}, {900, 900}, image},
        {white, indices, {-50, -50}, {0, 0}},
    }};
    request.meshes = meshes;
    draw();
    EXPECT_TRUE(near(at(10, 20), {1, 0, 0}));
    EXPECT_TRUE(near(at(80, 80), {1, 1, 0}));
    EXPECT_EQ(channel_sum(), 20 * 30 + 40 * 40);

    image->pixels = {0, 128, 0, 255};
    ++image->revision;
    draw();
    EXPECT_TRUE(near(at(80, 80), {0, srgb_to_linear(128 / 255.0), 0}));

    indices[2] = 3;
    EXPECT_TRUE(contains(error_of(renderer->draw(request)), "only 3 vertices"));
}

/// A board of a thousand squares, which is enough to be cached, beside or under what the test adds.
class LargeInterface : public InterfacePicture {
protected:
    LargeInterface() {
        request.size = {200, 130};
        std::string squares = R"({"Panel": {"width": 2, "height": 2, "background": "#0000ff"}})";
        for (int square = 1; square < 1000; ++square) {
            squares += R"(, {"Panel": {"width": 2, "height": 2, "background": "#0000ff"}})";
        }
        board = add(fmt(
            R"({{"Theme": {{"radius": 0}}, "Grid": {{"columns": 40, "gap": 1, "offset": [0, 0]}}, "children": [{}]}})",
            squares));
    }

    Entity board;
};

TEST_F(LargeInterface, IsNotDrawnAgainWhileItIsStill) {
    EXPECT_GT(draw().triangles, 2000);
    const Image first = picture;
    EXPECT_LT(draw().triangles, 20);
    EXPECT_EQ(channel_sum(2), 1000 * 2 * 2);
    EXPECT_EQ(max_difference_from(first), 0);
}

TEST_F(LargeInterface, ShowsEveryChangeAsANewRendererDoes) {
    const std::string id = two_colors();
    const Entity label = add(R"({"Text": {"text": "one", "offset": [100, 90], "size": 30}})");
    const Entity veil = add(R"({"Panel": {"offset": [20, 20], "width": 70, "height": 9, "background": "#ff000080"}})");
    add(fmt(R"({{"Image": {{"asset": "{}", "offset": [150, 10], "width": 40}}}})", id));
    const std::vector<std::function<void()>> changes{
        [&] { set(label, "Text", "text", R"("two")"); },
        [&] { set(veil, "Panel", "offset", "[90, 60]"); },
        [&] { set(veil, "Panel", "rotation", "1"); },
        [&] { set(board, "Grid", "offset", "[70, 50]"); },
        [&] {
            auto& image = const_cast<Image&>(*ok(assets.load<Image>(id)));
            std::ranges::fill(image.pixels, 255);
            ++image.revision;
        },
        [&] { set(label, "Text", "text", R"("")"); },
        [&] { request.size = {170, 140}; },
    };
    draw();
    for (const auto& [index, change] : std::views::enumerate(changes)) {
        const Image before = picture;
        change();
        draw();
        EXPECT_NE(picture.pixels, before.pixels) << index;
        EXPECT_EQ(difference_from_new_renderer(), 0) << index;
    }
}

class Atlas : public testing::Test {
protected:
    std::size_t count_quads(const Text& text, int side, double scale = 1) {
        std::vector<ui::DrawItem> draw_list;
        painter.paint({&text, 1}, ivec2(side), scale, draw_list);
        return quads.build(draw_list, ivec2(side)).size();
    }

    ui::OverlayPainter painter;
    InterfaceQuads quads;
};

TEST_F(Atlas, ItGrowsOnlyWhenOneFrameNeedsIt) {
    for (int size = 100; size < 200; ++size) {
        EXPECT_EQ(count_quads({.text = "ABC", .size = static_cast<double>(size)}, 4000), 3);
    }
    EXPECT_EQ(quads.atlas().side(), GlyphAtlas::initial_side);
    EXPECT_EQ(count_quads({.text = "ABCDEFGHIJKLMNOPQRSTUVWXYZ", .size = 400}, 4000), 26);
    EXPECT_GT(quads.atlas().side(), GlyphAtlas::initial_side);
}

TEST_F(Atlas, AtItsLargestItLeavesOutWhatDoesNotFit) {
    const std::size_t drawn = count_quads({.text = "ABCDEFGHIJKLMNOPQRSTUVWXYZ", .size = 512}, 16000, 4);
    EXPECT_GT(drawn, 0);
    EXPECT_LT(drawn, 26);
    EXPECT_EQ(quads.atlas().side(), GlyphAtlas::max_side);
}

} // namespace
} // namespace cairn
