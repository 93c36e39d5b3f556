#include "render_fixture.hpp"

namespace cairn {
namespace {

using glm::ivec2;

class TextPicture : public RenderFixture {
protected:
    TextPicture() {
        add_flat_view();
        request.size = {400, 300};
    }
};

TEST_F(TextPicture, ACapitalHasTheFontsHeightAtEveryScale) {
    add(R"({"Text": {"text": "H", "size": 50}})");
    // IBM Plex Sans has capitals of 0.698 em, under an ascent of 1.025 em.
    for (const double scale : {1.0, 2.0}) {
        world.input.records.current.display_scale = scale;
        draw();
        EXPECT_NEAR(extent().size().y, 0.698 * 50 * scale, 1.1);
        EXPECT_NEAR(extent().to.y, (16 + 1.025 * 50) * scale, 1.1);
    }
}

TEST_F(TextPicture, APanelKeepsToItsAnchorWithRoundCorners) {
    const Entity text = add(R"({"Text": {"text": "Hi", "background": "#ff0000", "padding": 10, "offset": [20, 30]}})");
    draw();
    EXPECT_EQ(extent().from, ivec2(20, 30));
    EXPECT_EQ(at(20, 30).r, 0);
    EXPECT_EQ(at(20, 40).r, 1);
    set(text, "Text", "anchor", R"("bottom_right")");
    draw();
    EXPECT_EQ(extent().to, ivec2(380, 270));
    set(text, "Text", "anchor", R"("center")");
    draw();
    EXPECT_LE(glm::distance(Vec2(extent().from + extent().to), Vec2(400, 300)), 1.5);
}

TEST_F(TextPicture, TheOverlayGoesOnTopInTheSameCallAndNeedsNoWorld) {
    add(R"({"Text": {"text": "under", "anchor": "center", "background": "#ff0000"}})");
    world.hierarchy.set_visible(add(R"({"Text": {"text": "hidden", "color": "#0000ff"}})"), false);
    const Text over{.text = " ", .anchor = Anchor::center, .background = {0, 1, 0}, .padding = 50};
    request.overlay = {&over, 1};
    EXPECT_EQ(draw().draw_calls, 1);
    EXPECT_TRUE(near(centre(), {0, 1, 0}));
    EXPECT_EQ(extent(2).size(), ivec2(0));
    request.world = nullptr;
    draw();
    EXPECT_TRUE(near(centre(), {0, 1, 0}));
}

TEST_F(TextPicture, ChangesToATextAreShown) {
    const Entity text = add(R"({"Text": {"text": "H"}})");
    draw();
    const int narrow = extent().size().x;
    set(text, "Text", "text", R"("HHH")");
    draw();
    EXPECT_GT(extent().size().x, 3 * narrow);
    set(text, "Text", "color", R"("#00ff00")");
    draw();
    EXPECT_EQ(extent().size(), ivec2(0));
}

TEST_F(TextPicture, TextIsUnchangedAfterTheAtlasHasFilledAndGrown) {
    add(R"({"Text": {"text": "Steady"}})");
    draw();
    const Image before = picture;
    Text unseen{.text = "ABCDEFGHIJKLMNOP", .offset = {0, 0}, .color = {1, 1, 1, 0}};
    request.overlay = {&unseen, 1};
    for (unseen.size = 100; unseen.size <= 500; unseen.size += 50) {
        draw();
        EXPECT_TRUE(picture.pixels == before.pixels) << unseen.size;
    }
}

TEST_F(TextPicture, AHugeTextOfBrokenBytesCostsNoMoreThanThePictureHolds) {
    Text text{.background = {0, 0, 1}};
    for (int index = 0; index < 5'000'000; ++index) {
        text.text += static_cast<char>(index * 37);
    }
    request.overlay = {&text, 1};
    EXPECT_LT(draw().triangles, 5000);
    EXPECT_GT(extent().size().y, 250);
}

} // namespace
} // namespace cairn
