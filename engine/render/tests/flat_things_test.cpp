// Sprites, trails and panels in the world.
#include "render_fixture.hpp"

#include <cairn/visuals/trail.hpp>

namespace cairn {
namespace {

class FlatThings : public RenderFixture {
protected:
    FlatThings() {
        add_image("sheet", {4, 2},
                  [](int x, int y) { return x < 2 ? glm::ivec3(255, 0, 0) : glm::ivec3(0, 255, 255 * y); });
        add_flat_view();
    }

    void expect_extent(int channel, glm::ivec2 from, glm::ivec2 to) const {
        EXPECT_EQ(extent(channel).from, from);
        EXPECT_EQ(extent(channel).to, to);
    }
};

TEST_F(FlatThings, ASpriteShowsOneCellAtItsSizeAndFacesTheCamera) {
    const Entity sprite = add(
        R"({"position": [1, 0, 0], "Sprite": {"asset": "game:sheet", "height": 4, "columns": 2, "frame": 1, "pivot": [0.5, 1], "pixelated": true}})");
    world.transforms.edit(sprite).rotation = euler_rotation({0, 1.2, 0});
    draw();
    expect_extent(1, {40, 10}, {80, 50});
    expect_extent(2, {40, 30}, {80, 50});
    world.transforms.edit(sprite).scale.y = -0.5;
    draw();
    expect_extent(2, {40, 50}, {80, 60});
    set(sprite, "Sprite", "facing", R"("fixed")");
    draw();
    EXPECT_NEAR(extent(1).size().x, 40 * std::cos(1.2), 1);
}

TEST_F(FlatThings, SpritesShareACallAndAreSortedWithGlass) {
    for (int index = 0; index < 100; ++index) {
        add(fmt(
            R"({{"position": [0, 0, {}], "Sprite": {{"asset": "game:sheet", "columns": 2, "pixelated": true, "tint": {}}}}})",
            -index / 10.0, index == 0 ? 1 : 0));
    }
    const int calls = draw().draw_calls;
    EXPECT_LT(calls, 6);
    EXPECT_NEAR(centre().r, 1, step);
    const Entity glass = add(
        R"({"position": [0, 0, -2], "Model": {"material": {"shading": "unlit", "color": [0, 1, 0, 0.5], "alpha_mode": "blend"}}})");
    draw();
    EXPECT_NEAR(centre().r, 1, step);
    world.transforms.edit(glass).position.z = 2;
    draw();
    EXPECT_NEAR(centre().r, 0.5, step);
}

TEST_F(FlatThings, ATrailEndsWhereItsLifetimeDoesAndLeavesAGapWhileItIsOff) {
    const Entity trail = add(
        R"({"position": [-5, 0, 0], "Trail": {"texture": "game:sheet", "lifetime": 1, "width": 2, "end_width": 2, "color": [9, 9, 0], "end_color": [9, 9, 0]}})");
    // At 6 m/s, from x = -5 to 4.
    for (int tick = 1; tick <= 90; ++tick) {
        advance_clock(world);
        store_of<Trail>(world).begin_tick();
        world.transforms.edit(trail).position.x = -5 + tick / 10.0;
        set(trail, "Trail", "emitting", tick > 70 && tick < 80 ? "false" : "true");
        ok(run_phase(world, Phase::late_update, world.tick_length));
    }
    draw();
    EXPECT_EQ(extent(1).from, glm::ivec2(30, 40));
    EXPECT_EQ(extent(0).to, glm::ivec2(90, 60));
    EXPECT_EQ(at(75, 50), Vec3(0));
    EXPECT_GT(at(68, 50).r, 0.9);
}

TEST_F(FlatThings, APanelHasItsSizeInMetresItsColourAndNoBack) {
    const Entity panel = add(R"({"WorldPanel": {"pixels_per_metre": 50, "pivot": "top_left"}, "Theme": {"radius": 0},
                                 "Panel": {"width": 200, "height": 100, "background": [1, 0.2, 0]}})");
    add(R"({"position": [4, -1, 1], "scale": [2, 9, 1], "Model": {"material": {"shading": "unlit", "color": [0, 0, 1]}}})");
    for (const Antialiasing antialiasing : {Antialiasing::temporal, Antialiasing::msaa, Antialiasing::off}) {
        restart({.antialiasing = antialiasing});
        request.settles = true;
        draw();
        EXPECT_NEAR(glm::distance(Vec2(extent().from), Vec2(50, 50)) + glm::distance(Vec2(extent().to), Vec2(80, 70)),
                    0, 1.5);
        EXPECT_NEAR(at(60, 60).g, 0.2, step);
    }
    world.transforms.edit(panel).rotation = euler_rotation({0, 3, 0});
    draw();
    EXPECT_EQ(at(40, 60), Vec3(0));
}

TEST_F(FlatThings, AWidgetIsScaledAndTurnedAboutItsPivot) {
    add(R"({"Theme": {"radius": 0}, "Panel": {"offset": [50, 50], "width": 20, "height": 10, "padding": 0, "background": [1, 0, 0],
            "scale": 2, "rotation": 1.5707963267948966, "pivot": "top_left", "shift": [5, 0]}})");
    draw();
    expect_extent(0, {35, 50}, {55, 90});
}

} // namespace
} // namespace cairn
