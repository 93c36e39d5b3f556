#include "render_fixture.hpp"

#include <cmath>
#include <numbers>

namespace cairn {
namespace {

class EnvironmentPicture : public RenderFixture {
protected:
    void add_environment(std::string_view fields) { add(fmt(R"({{"Environment": {{{}}}}})", fields)); }

    Vec3 color_towards(const Vec3& direction) {
        world.transforms.edit(camera).rotation = look_rotation(direction);
        draw();
        return centre();
    }

    /// Puts a box in front of the camera with a face's normal along `normal`, and returns that face's colour.
    Vec3 color_of_face(const Vec3& normal) {
        world.transforms.edit(box) = {-normal * 3.0, look_rotation(normal)};
        world.hierarchy.set_visible(box, true);
        return color_towards(-normal);
    }

    Entity camera = add(R"({"Camera": {"tonemap": "none", "fov_degrees": 10}})");
    Entity box = add(R"({"visible": false, "Model": {}})");
};

TEST_F(EnvironmentPicture, APanoramasMiddleIsAheadAndItsRightIsToTheRight) {
    const std::string image =
        make_hdr_image({256, 128}, 1, [](int x, int y, int) { return glm::vec3((x + 0.5) / 256, (y + 0.5) / 128, 0); });
    add_environment(fmt(R"("sky": {{"image": "{}"}})", image));
    EXPECT_TRUE(near(color_towards({0, 0, -1}), {0.5, 0.5, 0}, step));
    EXPECT_TRUE(near(color_towards({1, 1, 0}), {0.75, 0.25, 0}, step));
    // A quarter turn to the left takes its middle to -X.
    add_environment(fmt(R"("sky": {{"image": "{}", "yaw_degrees": 90, "intensity": 0.5}})", image));
    EXPECT_TRUE(near(color_towards({-1, 0, 0}), {0.25, 0.25, 0}, step));
}

TEST_F(EnvironmentPicture, ACubeMapHasItsFrontFaceAheadAndIsNotMirrored) {
    add_environment(fmt(R"("sky": {{"image": "{}"}})", make_hdr_image({16, 16}, 6, [](int x, int, int face) {
                            return glm::vec3(face / 10.0, x < 8 ? 0 : 1, 0);
                        })));
    const std::array<Vec3, 6> directions{{{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, -1}, {0, 0, 1}}};
    for (int face = 0; face < 6; ++face) {
        EXPECT_NEAR(color_towards(directions[face]).r, face / 10.0, step);
    }
    EXPECT_EQ(color_towards({0.5, 0, -1}).g, 1);
}

TEST_F(EnvironmentPicture, HalfASkyLightsAFaceByTheFractionThatItSees) {
    const std::string image = make_hdr_image({64, 32}, 1, [](int, int y, int) { return glm::vec3(y < 16 ? 2 : 0); });
    add_environment(fmt(R"("sky": {{"image": "{}", "lighting": 0.5}})", image));
    for (const double degrees : {0.0, 60.0, 90.0, 135.0, 180.0}) {
        const double tilt = glm::radians(degrees);
        EXPECT_NEAR(color_of_face({0, std::cos(tilt), std::sin(tilt)}).r, (1 + std::cos(tilt)) / 2, 0.025) << degrees;
    }
}

TEST_F(EnvironmentPicture, ASmallBrightSunInAPanoramaKeepsItsEnergy) {
    // 4 x 4 texels at the horizon, straight ahead.
    const double solid_angle = 16 * std::pow(std::numbers::pi / 256, 2);
    const auto light = static_cast<float>(0.8 * std::numbers::pi / solid_angle);
    add_environment(fmt(R"("sky": {{"image": "{}"}})", make_hdr_image({512, 256}, 1, [&](int x, int y, int) {
                            return glm::vec3(x >= 254 && x < 258 && y >= 126 && y < 130 ? light : 0);
                        })));
    EXPECT_NEAR(color_of_face({0, 0, -1}).r, 0.8, 0.06);
    EXPECT_NEAR(color_of_face({std::sqrt(0.75), 0, -0.5}).r, 0.4, 0.04);
}

TEST_F(EnvironmentPicture, AMirrorShowsWhatIsBehindTheCamera) {
    add_environment(
        fmt(R"("sky": {{"image": "{}", "visible": false}}, "background": [0, 1, 0])",
            make_hdr_image({8, 8}, 6, [](int, int, int face) { return glm::vec3(face == 0 ? 0.5 : 0, 0, 0); })));
    EXPECT_EQ(color_towards({1, 0, 0}), Vec3(0, 1, 0));
    set(box, "Model", "material", R"({"metallic": 1, "roughness": 0})");
    EXPECT_TRUE(near(color_of_face({1, 0, 0}), {0.5, 0, 0}, step));
    EXPECT_EQ(color_of_face({0, 0, 1}), Vec3(0));
}

TEST_F(EnvironmentPicture, EveryWhiteSphereVanishesInAFurnaceOfSky) {
    add_environment(R"("sky": {"zenith": [0.5, 0.5, 0.5], "horizon": [0.5, 0.5, 0.5], "ground": [0.5, 0.5, 0.5]})");
    const Entity sphere = add(R"({"position": [0, 0, -6], "Model": {"asset": "core:sphere"}})");
    for (const double metallic : {0.0, 0.5, 1.0}) {
        for (const double roughness : {0.0, 0.3, 0.7, 1.0}) {
            set(sphere, "Model", "material", fmt(R"({{"metallic": {}, "roughness": {}}})", metallic, roughness));
            draw();
            for (int x = 0; x < side; ++x) {
                ASSERT_NEAR(at(x, 50).r, 0.5, step) << metallic << ", " << roughness << ", " << x;
            }
        }
    }
}

TEST_F(EnvironmentPicture, TheSkyFollowsTheSunFromDayThroughDuskToNight) {
    const Entity sun = add(R"({"Light": {}})");
    const auto put_sun = [&](const Vec3& toward) { world.transforms.edit(sun).rotation = look_rotation(-toward); };
    put_sun({1, 1, 0});
    EXPECT_EQ(color_towards({1, 1, 0}), Vec3(1));
    const Vec3 day = color_towards({0, 1, 0});
    EXPECT_GT(day.b, 2 * day.r);
    const double lit_by_day = color_of_face({-1, 0, 0}).g;

    put_sun({1, 0.02, 0});
    world.hierarchy.set_visible(box, false);
    const Vec3 dusk = color_towards({1, 0.08, 0.2});
    EXPECT_GT(dusk.r, 2 * dusk.b);
    put_sun({1, -1, 0});
    EXPECT_LT(color_towards({0, 1, 0}).b, day.b / 20);
    EXPECT_LT(color_of_face({-1, 0, 0}).g, lit_by_day / 20);
}

TEST_F(EnvironmentPicture, FogFollowsBeersLawFromItsStart) {
    add_environment(R"("background": [0, 0, 0], "fog": {"color": [0, 1, 0], "density": 0.02, "start": 10})");
    const Entity red =
        add(R"({"scale": [9, 9, 0.001], "Model": {"material": {"shading": "unlit", "color": [1, 0, 0]}}})");
    for (const double distance : {8.0, 30.0, 110.0}) {
        world.transforms.edit(red).position.z = -distance;
        const double clear = std::exp(-0.02 * std::max(distance - 10, 0.0));
        EXPECT_TRUE(near(color_towards({0, 0, -1}), {clear, 1 - clear, 0}, step)) << distance;
    }
    EXPECT_TRUE(near(color_towards({0, 0, 1}), {0, 1, 0}, step));
}

TEST_F(EnvironmentPicture, HeightFogMatchesItsDensityIntegral) {
    add_environment(
        R"("background": [0, 0, 0], "fog": {"color": [1, 1, 1], "density": 0.1, "height": 5, "height_falloff": 0.2})");
    world.transforms.edit(camera).position.y = 10;
    // All the air above holds density * exp(-falloff * 5) / falloff, and a ray at 30 degrees crosses it twice over.
    EXPECT_NEAR(color_towards({std::sqrt(0.75), 0.5, 0}).r, 1 - std::exp(-2 * 0.5 * std::exp(-1)), step);
    add(R"({"scale": [9, 1, 9], "Model": {"asset": "core:plane", "material": {"color": [0, 0, 0]}}})");
    EXPECT_NEAR(color_towards({0, -1, 0}).r, 1 - std::exp(-0.5 * (std::exp(1) - std::exp(-1))), step);
}

TEST_F(EnvironmentPicture, FogWithNoColorFadesThingsIntoTheSky) {
    add_environment(R"("sky": {}, "fog": {"density": 10})");
    for (const Vec3 direction : {Vec3(0, 1, 1), {1, -0.2, 0}}) {
        world.hierarchy.set_visible(box, false);
        const Vec3 sky = color_towards(direction);
        EXPECT_TRUE(near(color_of_face(-glm::normalize(direction)), sky, 3 * step));
    }
}

} // namespace
} // namespace cairn
