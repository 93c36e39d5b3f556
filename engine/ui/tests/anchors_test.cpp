#include "ui_fixture.hpp"

namespace cairn::ui {
namespace {

/// Two halves of 400 x 600, whose cameras face each other 20 m apart. At the origin a metre is 30 pixels.
class SplitScreen : public UiTest {
protected:
    SplitScreen() {
        make(R"({"name": "left", "position": [0, 0, 10], "Camera": {"fov_degrees": 90, "viewport": {"width": 0.5}}})");
        make(R"({"name": "right", "position": [0, 0, -10], "look_at": [0, 0, 0],
                 "Camera": {"fov_degrees": 90, "viewport": {"x": 0.5, "width": 0.5}}})");
    }

    /// A panel of 40 x 20 pixels, centred on the position.
    Entity make_tag(const Vec3& position) {
        return make(fmt(R"({{"name": "tag", "position": [{}, {}, {}], "WorldAnchor": {{"pivot": "center"}},
                            "Panel": {{"width": 40, "height": 20, "background": "#ff0000"}}}})",
                        position.x, position.y, position.z));
    }

    /// The visible horizontal extent of each box, from left to right.
    std::string spans() {
        std::vector<std::string> found;
        for (const DrawItem& item : painted()) {
            if (const Rect shown = std::get<Box>(item.shape).rect.intersection(item.clip); !shown.is_empty()) {
                found.push_back(fmt("{}-{}", shown.from.x, shown.to.x));
            }
        }
        std::ranges::sort(found);
        return join(found, " ");
    }
};

TEST_F(SplitScreen, AnAnchorShowsInEachViewportAndIsCutOffAtItsEdge) {
    const Entity tag = make_tag({1, 0, 0});
    EXPECT_EQ(spans(), "210-250 550-590");
    EXPECT_EQ(rect("tag"), "210 290 40 20");
    world.transforms.edit(tag).position.x = 6.5;
    EXPECT_EQ(spans(), "375-400 400-425");
    world.transforms.edit(tag).position.x = 9;
    EXPECT_EQ(spans(), "");
}

TEST_F(SplitScreen, DistanceAndVisibilityAreDecidedForEachCamera) {
    const Entity tag = make_tag({0, 0, 15});
    EXPECT_EQ(spans(), "580-620");
    EXPECT_EQ(rect("tag"), "580 290 40 20");
    world.transforms.edit(tag).position.z = 5;
    part<WorldAnchor>(tag).max_distance = 10;
    EXPECT_EQ(spans(), "180-220");
}

TEST_F(SplitScreen, AnAnchorMayBeForOneCameraAndAHiddenCameraShowsNone) {
    const Entity tag = make_tag({0, 0, 0});
    part<WorldAnchor>(tag).camera = named("right");
    EXPECT_EQ(spans(), "580-620");
    world.hierarchy.set_visible(named("right"), false);
    EXPECT_EQ(rect("tag"), "hidden");
}

TEST_F(SplitScreen, TheNearestIsOnTopInEachViewport) {
    make(R"({"name": "a", "position": [0, 0, 1], "WorldAnchor": {"pivot": "center"}, "MessageLog": {}, "Button": {}})");
    make(
        R"({"name": "b", "position": [0, 0, -1], "WorldAnchor": {"pivot": "center"}, "MessageLog": {}, "Button": {}})");
    click(Vec2(200, 300));
    EXPECT_EQ(received(), "click a; ");
    click(Vec2(600, 300));
    EXPECT_EQ(received(), "click b; ");
}

TEST_F(SplitScreen, ADragStaysWithTheViewportThatItStartedIn) {
    // Its track is 100 pixels long.
    make(R"({"name": "s", "WorldAnchor": {"pivot": "center"}, "Theme": {"size": 20}, "Slider": {"width": 120}})");
    move_to({575, 300});
    hold("mouse_left");
    EXPECT_EQ(get<Slider>("s").value, 0.25);
    move_to({225, 300});
    EXPECT_EQ(get<Slider>("s").value, 0);
}

TEST_F(SplitScreen, AViewportCoversTheAnchorsOfTheViewUnderIt) {
    destroy(world, named("left"));
    step();
    make(R"({"position": [0, 0, 10], "Camera": {"fov_degrees": 90}})");
    make_tag({0, 0, 0});
    EXPECT_EQ(spans(), "380-400 580-620");
    move_to({410, 300});
    EXPECT_TRUE(ok(call("ui.hovered")).is_nil());
}

TEST_F(SplitScreen, AnAnchoredModalHasOneBackdropAndWorksInBoth) {
    make(R"({"name": "a", "Modal": {}, "WorldAnchor": {"pivot": "center"}, "MessageLog": {}, "Button": {}})");
    const auto is_backdrop = [](const DrawItem& item) {
        return std::holds_alternative<Box>(item.shape) && std::get<Box>(item.shape).rect.size() == Vec2(800, 600);
    };
    EXPECT_EQ(std::ranges::count_if(painted(), is_backdrop), 1);
    click(Vec2(200, 300));
    click(Vec2(600, 300));
    EXPECT_EQ(received(), "click a; click a; ");
}

} // namespace
} // namespace cairn::ui
