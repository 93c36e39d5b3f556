#include "render_fixture.hpp"

#include <cairn/visuals/debug_lines.hpp>
#include <cairn/world/frame.hpp>

namespace cairn {
namespace {

using glm::ivec2;

class Cameras : public RenderFixture {
protected:
    Cameras() {
        add(R"({"Environment": {"background": [0, 0, 1]}})");
        add(R"({"position": [100, 0, 0], "scale": [4, 4, 4], "Model": {"material": {"shading": "unlit", "color": [1, 0, 0]}}})");
    }

    /// The camera sees the red box, 4 m wide in a view 10 m high.
    Entity add_camera(std::string_view fields) {
        return add(
            fmt(R"({{"position": [100, 0, 10], "Camera": {{"projection": "orthographic", "tonemap": "none", {}}}}})",
                fields));
    }
};

TEST_F(Cameras, AViewportIsDrawnOverThePictureWithItsOwnShapeWhileItIsShown) {
    const Entity inset = add_camera(R"("viewport": {"x": 0.5, "y": 0.1, "width": 0.4, "height": 0.5})");
    add_flat_view();
    draw();
    EXPECT_EQ(extent().from, ivec2(60, 25));
    EXPECT_EQ(extent().to, ivec2(80, 45));
    world.hierarchy.set_visible(inset, false);
    draw();
    EXPECT_EQ(extent().size(), ivec2(0));
}

TEST_F(Cameras, SplitScreensMeetExactlyAndLeaveTheRestBlack) {
    add_camera(R"("viewport": {"width": 0.333})");
    add_camera(R"("viewport": {"x": 0.333, "width": 0.333})");
    draw();
    for (int x = 0; x < side; ++x) {
        EXPECT_EQ(at(x, 5).b, x < 67 ? 1 : 0) << x;
    }
}

TEST_F(Cameras, ATargetShowsOnWhatUsesItsImageInTheSameFrame) {
    const std::string image = make_image({80, 80}, [](int, int) { return glm::ivec4(0, 255, 0, 255); });
    const Entity target_camera = add_camera(fmt(R"("target": "{}", "exposure": 0.5)", image));
    world.transforms.edit(target_camera).position += Vec3(2, -2, 0);
    add(R"({"position": [0, 0, 10], "Camera": {"projection": "orthographic", "tonemap": "none"}})");
    add(fmt(R"({{"Model": {{"asset": "{}", "material": {{"shading": "unlit", "texture": "{}"}}}}}})",
            make_model(make_wall()), image));
    draw();
    EXPECT_TRUE(near(at(30, 30), {0.5, 0, 0}, step));
    EXPECT_TRUE(near(at(70, 70), {0, 0, 1}, step));
    // A camera may see its own target.
    world.transforms.edit(target_camera).position = {0, 0, 10};
    draw();
    EXPECT_TRUE(near(at(30, 30), {0.25, 0, 0}, step));
}

/// A white wall that fills the flat view, in even light.
class Decals : public RenderFixture {
protected:
    Decals() { add(R"({"Environment": {"ambient": [1, 1, 1]}})"); }

    Entity camera = add_flat_view();
    Entity wall = add(fmt(R"({{"Model": {{"asset": "{}"}}}})", make_model(make_wall())));
};

TEST_F(Decals, ATextureIsUprightWithinItsBoxAndNewerDecalsCoverIt) {
    const std::string corner =
        make_image({64, 64}, [](int x, int y) { return glm::ivec4(0, 255, 0, x < 32 && y < 32 ? 255 : 0); });
    add(fmt(R"({{"position": [1, 0, 0], "scale": [2, 1, 1], "Decal": {{"texture": "{}", "size": [3, 4, 1]}}}})",
            corner));
    draw();
    for (const ivec2 inside : {ivec2(31, 31), {58, 48}}) {
        EXPECT_TRUE(near(at(inside.x, inside.y), {0, 1, 0}, step));
    }
    for (const ivec2 outside : {ivec2(29, 31), {31, 29}, {62, 48}, {58, 52}}) {
        EXPECT_EQ(at(outside.x, outside.y), Vec3(1));
    }
    add(R"({"position": [0, 1, 0], "Decal": {"color": [1, 0, 0, 0.5]}})");
    draw();
    EXPECT_TRUE(near(at(50, 40), {0.5, 0.5, 0}, step));
}

TEST_F(Decals, ADecalIsLitLikeItsSurfaceAndCanGlow) {
    add(R"({"Environment": {"ambient": [0, 0, 0]}})");
    add(R"({"position": [0, 0, 2], "Light": {"type": "point", "range": 1000}})");
    add(R"({"Decal": {"color": [1, 0, 0], "emissive": [0, 0, 0.5]}})");
    draw();
    EXPECT_TRUE(near(centre(), {0.25, 0, 0.5}, step));
}

TEST_F(Decals, ADecalSkipsWhatIsTooDeepFacesAwayOrOptsOut) {
    const Entity decal = add(R"({"position": [0, 0, 0.6], "Decal": {"color": [0, 0, 0]}})");
    draw();
    EXPECT_EQ(centre().r, 1);
    world.transforms.edit(decal) = {.rotation = look_rotation({0, 0, 1})};
    draw();
    EXPECT_EQ(centre().r, 1);
    world.transforms.edit(decal) = {};
    draw();
    EXPECT_EQ(centre().r, 0);
    set(wall, "Model", "receive_decals", "false");
    draw();
    EXPECT_EQ(centre().r, 1);
}

TEST_F(Decals, EachKeepsItsTextureAsOthersComeAndGo) {
    std::vector<Entity> decals;
    for (int index = 0; index < 9; ++index) {
        const std::string grey = make_image({1, 1}, [&](int, int) { return glm::ivec4(25 * index, 0, 0, 255); });
        decals.push_back(add(fmt(R"({{"position": [{}, 0, 0], "Decal": {{"texture": "{}"}}}})", index - 4, grey)));
        if (index >= 3) {
            world.hierarchy.set_visible(decals[index - 3], false);
        }
        draw();
        for (int shown = std::max(index - 2, 0); shown <= index; ++shown) {
            EXPECT_NEAR(at(10 + 10 * shown, 50).r, srgb_to_linear(25 * shown / 255.0), step);
        }
    }
}

using DebugLines = RenderFixture;

TEST_F(DebugLines, ALineIsHiddenByModelsUnlessOnTopAndExpiresAfterItsLastTick) {
    add_flat_view();
    add(R"({"position": [0, 0, 2], "Model": {}})");
    add_debug_line(world, {{-1e12, 0.05, 0}, {1e12, 0.05, 0}, {1, 0, 0}});
    add_debug_line(world, {{0.25, -3, 0}, {0.25, 3, 0}, {0, 1, 0}, /*on_top=*/true, /*last_tick=*/1});
    draw();
    EXPECT_EQ(at(20, 49), Vec3(1, 0, 0));
    EXPECT_EQ(at(48, 49), Vec3(0));
    EXPECT_EQ(at(52, 52), Vec3(0, 1, 0));
    ++world.tick;
    draw();
    EXPECT_EQ(extent(0).size(), ivec2(0));
    EXPECT_EQ(extent(1).size(), ivec2(1, 60));
}

TEST_F(DebugLines, ALineAddedInAFrameEndsWithThatFrame) {
    {
        const Frame frame(world, {});
        add_debug_line(world, {.last_tick = 9});
        EXPECT_EQ(debug_lines(world).size(), 1);
    }
    EXPECT_TRUE(debug_lines(world).empty());
}

} // namespace
} // namespace cairn
