#include "ui_fixture.hpp"

#include <cairn/scene/scene_reloader.hpp>
#include <cairn/world/frame.hpp>

namespace cairn::ui {
namespace {

using Layout = UiTest;

TEST_F(Layout, AColumnFitsItsWidgetsAndStretchesThemToTheWidest) {
    make(R"({"name": "panel", "Panel": {"anchor": "center", "padding": 10, "gap": 4}, "children": [
        {"name": "short", "Text": {"text": "1", "size": 20}},
        {"name": "long", "Text": {"text": "12345", "size": 20}}]})");
    EXPECT_EQ(rect("panel"), "360 262 80 76");
    EXPECT_EQ(rect("short"), "370 272 60 26");
    EXPECT_EQ(rect("long"), "370 302 60 26");
}

TEST_F(Layout, ARowSharesItsFreeSpaceByGrowAndCentresItsWidgets) {
    make(R"({"Row": {"offset": [0, 0], "width": 420, "height": 100, "gap": 10}, "children": [
        {"name": "a", "Column": {"width": 100, "height": 20}},
        {"name": "b", "Column": {"grow": 1, "height": 50}},
        {"name": "c", "Column": {"grow": 2, "height": 100}}]})");
    EXPECT_EQ(rect("a"), "0 40 100 20");
    EXPECT_EQ(rect("b"), "110 25 100 50");
    EXPECT_EQ(rect("c"), "220 0 200 100");
}

TEST_F(Layout, JustifyAndAlignPlaceWhatDoesNotGrow) {
    make(R"({"Row": {"offset": [0, 0], "width": 300, "height": 100, "justify": "end", "align": "end"},
             "children": [{"name": "a", "Column": {"width": 50, "height": 20}}]})");
    EXPECT_EQ(rect("a"), "250 80 50 20");
}

TEST_F(Layout, TextWrapsToItsContainerWhichGrowsToHoldIt) {
    make(R"({"name": "column", "Column": {"offset": [0, 0], "width": 100},
             "children": [{"Text": {"text": "1111 22222 333333", "size": 20}}]})");
    EXPECT_EQ(rect("column"), "0 0 100 78");
}

TEST_F(Layout, ARootTextWrapsAtThePicturesEdgeAndFitsItsRows) {
    make(R"({"name": "text", "Text": {"text": "1111 22222", "size": 20, "offset": [680, 0], "padding": 2}})");
    EXPECT_EQ(rect("text"), "680 0 64 56");
}

TEST_F(Layout, RootsAreAnchoredToThePictureAndFloatingWidgetsToTheirContainer) {
    make(R"({"name": "bar", "Row": {"anchor": "bottom_left", "offset": [10, 10], "grow": 1, "height": 40},
             "children": [{"name": "badge", "Column": {"floating": true, "anchor": "top_right", "offset": [5, -5],
                                                       "width": 20, "height": 20}}]})");
    EXPECT_EQ(rect("bar"), "10 550 780 40");
    EXPECT_EQ(rect("badge"), "765 545 20 20");
    queue.push(input_event::Resize{{400, 300}});
    step();
    EXPECT_EQ(rect("bar"), "10 250 380 40");
}

TEST_F(Layout, TheDisplayScaleAndTheUiScaleMultiply) {
    make(R"({"name": "text", "Text": {"text": "12", "size": 20, "offset": [10, 10]}})");
    queue.push(input_event::DisplayScaleChange{2});
    step();
    EXPECT_EQ(rect("text"), "20 20 48 52");
    ok(call("ui.scale", {1.5}));
    EXPECT_EQ(rect("text"), "30 30 72 78");
    EXPECT_TRUE(contains(error_of(call("ui.scale", {0})), "from 0.25 to 8"));
}

TEST_F(Layout, WhatIsHiddenOrDestroyedOrMovedOutLeavesNoGap) {
    make(R"({"Column": {"offset": [0, 0], "gap": 0, "width": 10}, "children": [
        {"name": "a", "Row": {"height": 1}}, {"name": "b", "Row": {"height": 2}},
        {"name": "c", "Row": {"height": 4}}, {"name": "last", "Row": {"height": 8}}]})");
    EXPECT_EQ(rect("last"), "0 7 10 8");
    world.hierarchy.set_visible(named("a"), false);
    EXPECT_EQ(rect("a"), "hidden");
    EXPECT_EQ(rect("last"), "0 6 10 8");
    destroy(world, named("b"));
    EXPECT_EQ(rect("last"), "0 4 10 8");
    ok(world.transforms.set_parent(named("c"), {}, false));
    EXPECT_EQ(rect("last"), "0 0 10 8");
}

TEST_F(Layout, AThemeAppliesToItsDescendantsAndInheritsFromItsAncestors) {
    make(R"({"Theme": {"global": true, "gap": 7, "size": 10}})");
    make(R"({"Theme": {"size": 20}, "children": [{"Column": {"offset": [0, 0]}, "children": [
        {"Text": {"text": "1"}}, {"name": "large", "Text": {"text": "1"}, "Theme": {"size": 40}}]}]})");
    make(R"({"name": "plain", "Text": {"text": "1"}})");
    EXPECT_EQ(rect("large"), "0 33 24 52");
    EXPECT_EQ(rect("plain"), "16 16 6 13");
}

TEST_F(Layout, AnImageKeepsItsShape) {
    const std::string id = assets.add(Image{40, 20, std::vector<std::uint8_t>(40 * 20 * 4)});
    make(fmt(R"({{"name": "image", "Image": {{"asset": "{}", "width": 100}}}})", id));
    EXPECT_EQ(rect("image"), "16 16 100 50");
}

TEST_F(Layout, AWorldAnchorFollowsItsPlaceWithNoLayoutAndHidesBehindTheCamera) {
    make(R"({"Camera": {"fov_degrees": 90}})");
    const Entity tag =
        make(R"({"name": "tag", "position": [0, 0, -10], "Text": {"text": "12", "size": 20}, "WorldAnchor": {}})");
    EXPECT_EQ(rect("tag"), "388 274 24 26");
    const LayoutCounts before = layout_counts(world);
    // Ten metres off, the picture's half height of 300 pixels spans ten metres.
    world.transforms.edit(tag).position = {5, 1, -10};
    EXPECT_EQ(rect("tag"), "538 244 24 26");
    EXPECT_EQ(layout_counts(world), before);
    part<WorldAnchor>(tag).max_distance = 11;
    EXPECT_EQ(rect("tag"), "hidden");
    world.transforms.edit(tag).position = {0, 0, 1};
    EXPECT_TRUE(painted().empty());
}

TEST_F(Layout, AStaticInterfaceDoesNoLayoutAndAChangeLaysOutOnlyItsOwnTree) {
    make(R"({"Modal": {}, "Panel": {}, "children": [{"name": "play", "Button": {"text": "Play"}},
        {"name": "volume", "Slider": {"text": "Volume"}}, {"TextField": {"value": "Ada"}}, {"CheckBox": {}}]})");
    make(R"({"name": "score", "Text": {"text": "1", "anchor": "top_right"}})");
    painted();
    const LayoutCounts before = layout_counts(world);
    EXPECT_EQ(before.widgets_placed, 6);

    for (int tick = 0; tick < 100; ++tick) {
        move_to(Vec2(tick, tick));
        tap("down");
        get<Label>("score").text = "1";
        get<Label>("score").color = Color{0.01 * tick, 0, 0};
        const Frame frame(world, queue.pending());
        painted();
    }
    click("play");
    click("volume");
    painted();
    EXPECT_EQ(layout_counts(world), before);

    get<Label>("score").text = "2";
    painted();
    EXPECT_EQ(layout_counts(world), (LayoutCounts{before.widgets_placed + 1, before.texts_shaped + 1}));
}

TEST_F(Layout, WhatAFrameChangesIsLaidOutForThatFrameAlone) {
    const Entity text = make(R"({"name": "text", "Text": {"text": "1", "size": 20}})");
    {
        const Frame frame(world, queue.pending());
        ok(set_field(world, text, store_of<Label>(world), 0, "123", {}));
        EXPECT_EQ(rect("text"), "16 16 36 26");
    }
    EXPECT_EQ(rect("text"), "16 16 12 26");
}

TEST_F(Layout, AChainOfAnyDepthIsSafe) {
    Entity inner = make(R"({"name": "outer", "Column": {"offset": [0, 0]}})");
    for (int depth = 0; depth < 20000; ++depth) {
        inner = ok(spawn(world, Map{{"parent", inner}, {"Column", Map()}}));
    }
    ok(spawn(world, Map{{"parent", inner}, {"Row", Map{{"width", 3}, {"height", 4}}}}));
    EXPECT_EQ(rect("outer"), "0 0 3 4");
}

TEST_F(Layout, InvalidFieldsAreRejectedByName) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {R"("Button": {}, "Text": {})", "Text: an entity can have only one widget"},
        {R"("Slider": {"min": 2})", "Slider: min (2) must be less than max (1)"},
        {R"("Image": {"asset": "game:nothing"})", "Image.asset: "},
        {R"("Theme": {"font": "game:nothing"})", "Theme.font: "},
        {R"("BindingField": {"action": "jmup"})", "did you mean 'jump'?"},
        {R"("Panel": {"width": -1})", "Panel.width: must be at least 0"},
    };
    for (const auto& [part, words] : cases) {
        EXPECT_TRUE(contains(error_of(try_spawn("{" + part + "}")), words));
    }
    step();
    EXPECT_TRUE(painted().empty());
}

TEST_F(Layout, AReloadCanSwapOneWidgetForAnother) {
    auto& reloader = world.add_service<SceneReloader>(world);
    const Entity entity = ok(reloader.spawn(Map{{"name", "it"}, {"Row", Map{{"width", 5}}}}));
    ok(ok(reloader.change(entity, Map{{"name", "it"}, {"Column", Map{{"width", 7}}}})).commit());
    step();
    EXPECT_EQ(rect("it"), "16 16 7 0");
    make(R"({"Button": {}, "Text": {}})");
    EXPECT_TRUE(contains(error_of(finish_ui_tick(world)), "only one widget"));
}

class GameFonts : public UiTest {
protected:
    /// Every letter of it is half an em wide.
    const std::string mono = ok(read_file(CAIRN_FONTS "/Inconsolata-Regular.ttf"));

    double width() { return std::stod(rect("text").substr(6)); }
};

TEST_F(GameFonts, TextIsMeasuredInTheGamesFontAndFollowsItsFile) {
    add_file("type.ttf", mono);
    make(R"({"name": "text", "Text": {"text": "1111", "size": 20, "font": "game:type"}})");
    EXPECT_EQ(width(), 40);
    folder.write("type.ttf", "half writ");
    assets.reload();
    EXPECT_EQ(width(), 40) << "the last good one";
    folder.write("type.ttf", ok(read_file(CAIRN_FONTS "/IBMPlexSans-Medium.ttf")));
    assets.reload();
    EXPECT_EQ(width(), 48);
}

TEST_F(GameFonts, ABadFileIsNamed) {
    for (const std::string& bytes : {std::string(), std::string("<html>Not found</html>"), mono.substr(0, 2000)}) {
        add_file("fonts/bad.ttf", bytes);
        const std::string error = error_of(try_spawn(R"({"Text": {"font": "game:bad"}})"));
        EXPECT_TRUE(contains(error, "fonts/bad.ttf: "));
        EXPECT_TRUE(contains(error, "Text.font: "));
        EXPECT_TRUE(contains(error_of(check_font({"bad.otf", bytes})), "bad.otf: "));
    }
    ok(check_font({"good.ttf", mono}));
}

TEST_F(GameFonts, ADamagedFontIsRejectedOrDrawnSafely) {
    Random generator{1};
    const auto random = [&] { return static_cast<std::size_t>(generator.next() * 0x1p32); };
    int refused = 0;
    for (int round = 0; round < 60; ++round) {
        std::string bytes = mono;
        for (int hit = 0; hit < 200; ++hit) {
            bytes[random() % (hit < 10 ? 400 : bytes.size())] = static_cast<char>(random());
        }
        refused += check_font({"damaged.ttf", bytes}) ? 0 : 1;
        if (const Result<std::unique_ptr<Font>> font = Font::open(bytes)) {
            std::vector<ShapedGlyph> glyphs;
            (*font)->shape("Office 12", {.end_byte = 9}, glyphs);
            for (const ShapedGlyph& glyph : glyphs) {
                const GlyphBitmap bitmap = (*font)->rasterize({glyph.id, 20 * 64});
                EXPECT_EQ(bitmap.coverage.size(), bitmap.size.x * bitmap.size.y);
            }
        }
    }
    EXPECT_GT(refused, 0);
}

} // namespace
} // namespace cairn::ui
