#include "cascades.hpp"
#include "stage.hpp"

#include <cmath>

namespace cairn {
namespace {

/// A white wall in the plane z = 0, and a sun 45 degrees to the right: a point (x, y, z) shades (x - z, y, 0).
class Shadows : public Stage {
protected:
    static constexpr double lit = 0.7071;

    Entity camera = add_flat_view();
    Entity wall = add(R"({"position": [0, 0, -0.5], "scale": [400, 400, 1], "Model": {}})");
    Entity sun = add(R"({"rotation_degrees": [0, 45, 0], "Light": {"shadows": true, "shadow_distance": 30}})");
};

TEST_F(Shadows, AnEdgeLiesWhereGeometryPutsItAndIsSoft) {
    add(R"({"position": [3, 0, 4], "scale": [2, 2, 0.01], "Model": {}})");
    request.size = {1000, 1000};
    draw();
    // From x = -2 to 0 and y = -1 to 1, at 100 pixels a metre.
    for (const glm::ivec2 inside : {glm::ivec2(306, 500), {494, 500}, {400, 406}, {400, 594}}) {
        EXPECT_EQ(at(inside.x, inside.y).r, 0);
    }
    for (const glm::ivec2 outside : {glm::ivec2(294, 500), {506, 500}, {400, 394}, {400, 606}}) {
        EXPECT_NEAR(at(outside.x, outside.y).r, lit, step);
    }
    EXPECT_NEAR(at(400, 400).r, lit / 2, lit / 3);
}

TEST_F(Shadows, ACasterFarOutOfViewStillCastsUnlessToldNotTo) {
    const Entity caster = add(R"({"position": [300, 0, 300], "scale": [-2, 2, 2], "Model": {}})");
    draw();
    EXPECT_EQ(centre().r, 0);
    EXPECT_NEAR(at(50, 20).r, lit, step);
    set(caster, "Model", "cast_shadows", "false");
    draw();
    EXPECT_NEAR(centre().r, lit, step);
}

TEST_F(Shadows, NothingIsDrawnForThemWhenOffOrOutOfReach) {
    set(wall, "Model", "cast_shadows", "false");
    add(R"({"position": [0, 20, 3], "Model": {}})");
    EXPECT_EQ(draw().draw_calls, 1);
    add(R"({"position": [8, 0, 8], "Model": {}})");
    EXPECT_GT(draw().draw_calls, 1);
    set(sun, "Light", "shadows", "false");
    EXPECT_EQ(draw().draw_calls, 1);
    EXPECT_NEAR(centre().r, lit, step);
}

TEST_F(Shadows, OnlyTheLightWithShadowsIsBlocked) {
    set(sun, "Light", "shadows", "false");
    set(sun, "Light", "color", "[1, 0, 0]");
    add(R"({"rotation_degrees": [0, 45, 0], "Light": {"shadows": true, "color": [0, 1, 0]}})");
    add(R"({"position": [4, 0, 4], "Model": {}})");
    draw();
    EXPECT_TRUE(near(centre(), {lit, 0, 0}, step));
}

TEST_F(Shadows, AnOpenSurfaceNeverShadowsItself) {
    add(R"({"position": [0, 0, 2], "look_at": [3, 10, 0], "Camera": {"current": true, "tonemap": "none"}})");
    request.size = {320, 180};
    for (const double degrees : {0.0, 30.0, 55.0, 75.0, 86.0}) {
        world.transforms.edit(sun).rotation = glm::angleAxis(glm::radians(degrees), glm::normalize(Vec3(1, 2, 0)));
        set(sun, "Light", "shadows", "false");
        draw();
        const Image without = picture;
        set(sun, "Light", "shadows", "true");
        draw();
        EXPECT_TRUE(picture.pixels == without.pixels) << degrees;
    }
}

TEST_F(Shadows, ALongShadowCrossesEveryCascadeUnbrokenAndEndsAtTheDistance) {
    add(R"({"position": [0, 0, 1], "rotation_degrees": [90, 0, 0], "Camera": {"current": true, "tonemap": "none"}})");
    add(R"({"position": [10, 100, 10], "scale": [4, 220, 0.1], "Model": {}})");
    request.size = {400, 400};
    draw();
    // The wall at a depth d is this many pixels below the horizon, over d.
    const double focal = 200 / std::tan(glm::radians(30.0));
    for (int y = 200 + static_cast<int>(focal / 25); y < 400; ++y) {
        EXPECT_EQ(at(200, y).r, 0) << y;
    }
    EXPECT_NEAR(at(200, 200 + static_cast<int>(focal / 40)).r, lit, step);
}

TEST(Cascades, TexelsKeepTheirSizeAndPlaceAsTheCameraMovesAndTurns) {
    const auto texel_of_landmark = [](const Vec3& position, const Vec3& angles, int index) {
        const Frustum view = frustum_of({.position = position, .rotation = euler_rotation(angles)}, {1280, 720});
        const Cascades cascades = fit_cascades(
            view,
            {.to_sun = glm::normalize(Vec3(1, 3, 2)), .camera_position = position, .distance = 80, .resolution = 1024});
        const glm::vec4 landmark(Vec3(50003, 1, -7) - position, 1);
        return Vec2(cascades.slices[index].scene_to_clip * landmark) * 512.0;
    };
    for (int index = 0; index < cascade_count; ++index) {
        const Vec2 moved = texel_of_landmark({50000, 2, 0}, {0, 0, 0}, index) -
                           texel_of_landmark({50001.234, 2.5, -0.77}, {-0.3, 1.1, 0.2}, index);
        EXPECT_GT(glm::length(moved), 1);
        EXPECT_LT(glm::distance(moved, glm::round(moved)), 1e-3);
    }
}

} // namespace
} // namespace cairn
