#include "files.hpp"
#include "text_quads.hpp"

#include <support.hpp>

namespace cairn {
namespace {

Font engine_font() {
    return ok(Font::open(contents_of(render_files(), "font.ttf")));
}

/// With digits, which in IBM Plex Sans are all 0.6 em wide: 12 pixels here, on rows 26 pixels apart.
TextLayout layout_of(std::string text, int picture_width = 1000, Anchor anchor = Anchor::top_left) {
    Font font = engine_font();
    return lay_out(font, {.text = std::move(text), .anchor = anchor, .offset = {0, 0}, .size = 20},
                   {picture_width, 500}, 1);
}

/// From the first row's baseline.
Vec3 place_of(const TextLayout& layout, std::size_t glyph) {
    return {layout.glyphs.at(glyph).position - Vec2(0, layout.glyphs.front().position.y), 0};
}

TEST(TextLayout, NewlinesOfEitherKindStartRows) {
    const TextLayout layout = layout_of("12\r\n\n3\n");
    EXPECT_EQ(layout.glyphs.size(), 3);
    EXPECT_TRUE(near(place_of(layout, 2), {0, 52, 0}));
    EXPECT_EQ(layout.size, Vec2(24, 78));
}

TEST(TextLayout, AColumnIsAsWideAsItsWidestCellInLinesWithTabs) {
    const TextLayout layout = layout_of("1\t2\n333\t4\n5555555555");
    EXPECT_TRUE(near(place_of(layout, 1), {36 + 20, 0, 0}));
    EXPECT_TRUE(near(place_of(layout, 5), {36 + 20, 26, 0}));
}

TEST(TextLayout, LinesWrapBetweenWordsAndInsideOnlyAWordTooLong) {
    EXPECT_TRUE(near(place_of(layout_of("1111 22222", 100), 4), {0, 26, 0}));
    const TextLayout word = layout_of("1111111111", 100);
    EXPECT_TRUE(near(place_of(word, 7), {84, 0, 0}));
    EXPECT_TRUE(near(place_of(word, 8), {0, 26, 0}));
}

TEST(TextLayout, AWrappedCellKeepsToItsColumn) {
    EXPECT_TRUE(near(place_of(layout_of("1\t2222 3333", 100), 5), {32, 26, 0}));
}

TEST(TextLayout, WithNoRoomEachGlyphGetsARow) {
    EXPECT_EQ(layout_of("123", 1).size, Vec2(12, 78));
}

TEST(TextLayout, RowsKeepToTheAnchorsSide) {
    EXPECT_TRUE(near(place_of(layout_of("1\n222", 100, Anchor::top_right), 0), {88, 0, 0}));
    EXPECT_TRUE(near(place_of(layout_of("1\n222", 100, Anchor::top), 0), {44, 0, 0}));
}

TEST(TextLayout, PairsAreKerned) {
    EXPECT_LT(layout_of("AVAVAV").size.x, layout_of("AAAVVV").size.x - 1);
}

TEST(TextLayout, ABrokenByteBecomesTheReplacementCharacter) {
    const TextLayout layout = layout_of("1\xff\uFFFD");
    ASSERT_EQ(layout.glyphs.size(), 3);
    EXPECT_EQ(layout.glyphs[1].id, layout.glyphs[2].id);
}

TEST(TextLayout, OfAHugeTextTheAnchoredEndIsKept) {
    const std::string text = "1" + std::string(100000, '2') + "1";
    const std::uint32_t one = layout_of("1").glyphs[0].id;
    EXPECT_EQ(layout_of(text).glyphs.size(), most_text_bytes);
    EXPECT_EQ(layout_of(text).glyphs.front().id, one);
    EXPECT_EQ(layout_of(text, 1000, Anchor::bottom_left).glyphs.back().id, one);
}

TEST(GlyphAtlas, ItGrowsOnlyWhenOneFrameNeedsIt) {
    TextQuads quads(engine_font());
    Text text{.text = "ABC"};
    const std::array texts{&std::as_const(text)};
    for (int size = 100; size < 200; ++size) {
        text.size = size;
        EXPECT_EQ(quads.build(texts, {4000, 4000}, 1).size(), 3);
    }
    EXPECT_EQ(quads.atlas().side(), GlyphAtlas::first_side);

    text = {.text = "ABCDEFGHIJKLMNOPQRSTUVWXYZ", .size = 400};
    EXPECT_EQ(quads.build(texts, {4000, 4000}, 1).size(), 26);
    EXPECT_GT(quads.atlas().side(), GlyphAtlas::first_side);
}

TEST(GlyphAtlas, AtItsLargestItLeavesOutWhatDoesNotFit) {
    TextQuads quads(engine_font());
    const Text text{.text = "ABCDEFGHIJKLMNOPQRSTUVWXYZ", .size = 512};
    const std::size_t drawn = quads.build(std::array{&text}, {16000, 16000}, 4).size();
    EXPECT_GT(drawn, 0);
    EXPECT_LT(drawn, 26);
    EXPECT_EQ(quads.atlas().side(), GlyphAtlas::largest_side);
}

} // namespace
} // namespace cairn
