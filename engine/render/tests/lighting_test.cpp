#include "render_fixture.hpp"

#include <cmath>

namespace cairn {
namespace {

/// A white wall in the plane z = 0 that fills the picture, with the origin in the middle of pixel (50, 50).
class Lighting : public RenderFixture {
protected:
    Lighting() { world.transforms.edit(camera).position = {-0.05, 0.05, 10}; }

    void set_material(std::string_view material) { set(wall, "Model", "material", material); }

    Entity camera = add_flat_view();
    Entity wall = add(R"({"position": [0, 0, -0.5], "scale": [20, 20, 1], "Model": {}})");
};

TEST_F(Lighting, AMatteSurfaceFollowsLambertsLaw) {
    const Entity sun = add(R"({"Light": {}})");
    // A glossy model in the same batch moves the wall to the full shader, which must agree.
    const Entity glossy = add(R"({"position": [4, 4, 1], "Model": {"material": {"roughness": 0.3}}})");
    for (const bool full_shader : {false, true}) {
        world.hierarchy.set_visible(glossy, full_shader);
        for (const auto& [degrees, expected] : {std::pair(0.0, 1.0), {45, 0.7071}, {80, 0.1736}, {135, 0}}) {
            world.transforms.edit(sun).rotation = euler_rotation({0, glm::radians(degrees), 0});
            draw();
            EXPECT_NEAR(centre().r, expected, step / 2) << degrees;
        }
    }
}

TEST_F(Lighting, LightsAmbientAndEmissionAddUp) {
    add(R"({"Environment": {"ambient": [0.2, 0, 0]}})");
    add(R"({"Light": {"color": [0, 1, 0], "intensity": 0.4}})");
    add(R"({"rotation_degrees": [60, 0, 0], "Light": {"color": [0, 1, 0]}})");
    set_material(R"({"color": [1, 0.5, 1], "emissive": [0, 0, 0.3]})");
    draw();
    EXPECT_TRUE(near(centre(), {0.2, (0.4 + 0.5) * 0.5, 0.3}, step));
}

TEST_F(Lighting, APointLightFadesByTheSquareAndEndsAtItsRange) {
    const Entity local_light =
        add(R"({"position": [0, 0, 2], "Light": {"type": "point", "intensity": 2, "range": 1000}})");
    draw();
    EXPECT_NEAR(centre().r, 2.0 / 4, step);
    EXPECT_NEAR(at(70, 50).r, 2.0 / 8 * std::sqrt(0.5), step / 2);
    set(local_light, "Light", "range", "3");
    draw();
    EXPECT_GT(at(65, 50).r, 0);
    EXPECT_EQ(at(73, 50).r, 0);
}

TEST_F(Lighting, AttenuationDividesByItsThreeTerms) {
    const Entity local_light = add(R"({"Light": {"type": "point", "range": 1000,
                                          "attenuation": {"constant": 1, "linear": 0.5, "quadratic": 0.25}}})");
    for (const auto& [distance, expected] : {std::pair(1.0, 1 / 1.75), {2, 1 / 3.0}, {6, 1 / 13.0}}) {
        world.transforms.edit(local_light).position.z = distance;
        draw();
        EXPECT_NEAR(centre().r, expected, step / 2) << distance;
    }
    set(local_light, "Light", "attenuation", R"({"constant": 2})");
    draw();
    EXPECT_NEAR(centre().r, 0.5, step / 2);
}

TEST_F(Lighting, EachLightIsSwitchedByItself) {
    const std::array lights{
        add(R"({"Light": {"color": [1, 0, 0]}})"),
        add(R"({"position": [0, 0, 1], "Light": {"type": "point", "color": [0, 1, 0]}})"),
        add(R"({"position": [0, 0, 1], "Light": {"type": "spot", "color": [0, 0, 1]}})"),
    };
    Vec3 expected(1);
    for (int index = 0; index < 3; ++index) {
        set(lights[index], "Light", "enabled", "false");
        expected[index] = 0;
        draw();
        EXPECT_TRUE(near(centre(), expected, step));
    }
}

TEST_F(Lighting, AClassicSurfaceTakesEachOfALightsThreeColors) {
    set_material(
        R"({"shading": "classic", "color": [0.5, 0.5, 0.5], "specular": [0.25, 0.25, 0.25], "ambient": [1, 1, 0.75]})");
    const Entity light = add(R"({"position": [0, 0, 2],
                                 "Light": {"color": [1, 0, 0], "specular": [0, 1, 0], "ambient": [0, 0, 1], "range": 1000}})");
    draw();
    EXPECT_TRUE(near(centre(), {0.5, 0.25, 0.75}, step));
    set(light, "Light", "type", R"("point")");
    draw();
    EXPECT_TRUE(near(centre(), Vec3(0.5, 0.25, 0.75) / 4.0, step));
    // Behind the wall, only its ambient light arrives.
    world.transforms.edit(light).position.z = -2;
    draw();
    EXPECT_TRUE(near(centre(), {0, 0, 0.75 / 4}, step));
}

TEST_F(Lighting, TwoThousandPointLightsAddUpAtEveryPixelOfASlantedView) {
    const Vec3 eye(0, -5, 6);
    const Entity slanted = add(R"({"position": [0, -5, 6], "look_at": [0, 0, 0],
                                   "Camera": {"current": true, "tonemap": "none", "fov_degrees": 40}})");
    Random random;
    const auto between = [&](double low, double high) { return std::lerp(low, high, random.next()); };
    std::vector<std::pair<Vec3, double>> lights;
    for (int index = 0; index < 2000; ++index) {
        const Entity local_light = add(R"({"Light": {"type": "point", "intensity": 0.01}})");
        lights.emplace_back(Vec3(between(-8, 8), between(-8, 8), between(0.2, 0.5)), between(0.3, 1));
        world.transforms.edit(local_light).position = lights.back().first;
        set(local_light, "Light", "range", fmt("{}", lights.back().second));
    }
    request.size = {211, 150};
    draw();
    const double pixel = 2 * std::tan(glm::radians(20.0)) / 150;
    for (int index = 0; index < 211 * 150; index += 37) {
        const glm::ivec2 place(index % 211, index / 211);
        const Vec3 ray =
            world.transforms.world_rotation(slanted) * Vec3((place.x - 105) * pixel, (74.5 - place.y) * pixel, -1);
        const Vec3 point = eye - ray * (eye.z / ray.z);
        double expected = 0;
        for (const auto& [position, range] : lights) {
            const double distance = glm::distance(position, point);
            const double window = std::max(1 - std::pow(distance / range, 4), 0.0);
            expected += 0.01 * window * window * position.z / std::pow(distance, 3);
        }
        ASSERT_NEAR(at(place.x, place.y).r, std::min(expected, 1.0), step) << place.x << ", " << place.y;
    }
}

TEST_F(Lighting, ALightOutOfViewStillLightsWhatIsInView) {
    add(R"({"position": [8, 0, 3], "Light": {"type": "point", "intensity": 25, "range": 1000}})");
    draw();
    EXPECT_NEAR(at(90, 50).r, 3.0 / 5, step);
}

TEST_F(Lighting, ASpotLightsADiscOfItsAngle) {
    add(R"({"position": [0, 0, 4], "Light": {"type": "spot", "intensity": 16, "angle_degrees": 30, "softness": 0}})");
    draw();
    EXPECT_NEAR(centre().r, 1, step);
    EXPECT_NEAR(extent().size().x, 2 * 40 * std::tan(glm::radians(30.0)), 1.5);
}

TEST_F(Lighting, APbrHighlightHasThePeakOfGgx) {
    add(R"({"Light": {"intensity": 0.2}})");
    // Head on, pi times D times V is 1 / (4 roughness^4), and a metal reflects its own colour.
    set_material(R"({"metallic": 1, "roughness": 0.5, "color": [1, 0.5, 0]})");
    draw();
    EXPECT_TRUE(near(centre(), Vec3(1, 0.5, 0) * 0.2 * 4.0, step));
    set_material(R"({"roughness": 0.3, "color": [0, 0, 0]})");
    draw();
    EXPECT_NEAR(centre().r, 0.2 * 0.04 / (4 * std::pow(0.3, 4)), step);
}

TEST_F(Lighting, AWhiteSphereVanishesInAFurnace) {
    add(R"({"Environment": {"ambient": [0.5, 0.5, 0.5]}})");
    add(R"({"position": [-2, 0, 3], "scale": [4, 4, 4], "Model": {"asset": "core:sphere", "material": {"roughness": 0}}})");
    add(R"({"position": [2, 0, 3], "scale": [4, 4, 4], "Model": {"asset": "core:sphere", "material": {"metallic": 1}}})");
    draw();
    for (int x = 0; x < side; ++x) {
        EXPECT_NEAR(at(x, 50).r, 0.5, step) << x;
    }
}

TEST_F(Lighting, AClassicHighlightIsBlinnPhongs) {
    add(R"({"rotation_degrees": [0, 60, 0], "Light": {}})");
    set_material(R"({"shading": "classic", "color": [1, 0, 0], "specular": [0, 1, 0], "specular_power": 8})");
    draw();
    EXPECT_TRUE(near(centre(), {0.5, std::pow(std::cos(glm::radians(30.0)), 8), 0}, step));
}

TEST_F(Lighting, ExposureComesBeforeEachToneCurve) {
    set_material(R"({"shading": "unlit", "color": [0.25, 0.25, 0.25]})");
    const auto shown = [&](const char* tonemap, double exposure) {
        set(camera, "Camera", "tonemap", fmt(R"("{}")", tonemap));
        set(camera, "Camera", "exposure", fmt("{}", exposure));
        draw();
        return centre().r;
    };
    EXPECT_NEAR(shown("none", 2), 0.5, step);
    EXPECT_EQ(shown("none", 8), 1);
    // PBR Neutral takes 0.04 off middle tones, and takes 2 to 1 - 0.24^2 / (1.96 + 0.24 - 0.76).
    EXPECT_NEAR(shown("neutral", 2), 0.46, step);
    EXPECT_NEAR(shown("neutral", 8), 0.96, step);
    EXPECT_EQ(shown("neutral", 0), 0);
    EXPECT_NEAR(shown("aces", 4), 0.673, step);
    EXPECT_EQ(shown("aces", 1e6), 1);
}

using DefaultLighting = RenderFixture;

TEST_F(DefaultLighting, AnyLightEvenAHiddenOneRemovesTheDefaultSun) {
    add(R"({"position": [0, 0, 5], "Camera": {"tonemap": "none"}})");
    add(R"({"Model": {}})");
    draw();
    EXPECT_GT(centre().r, 0.5);
    world.hierarchy.set_visible(add(R"({"Light": {}})"), false);
    draw();
    const Vec3 by_default = centre();
    EXPECT_LT(by_default.r, 0.3);
    add(R"({"Environment": {"sky": {}}})");
    draw();
    EXPECT_EQ(centre(), by_default);
    add(R"({"Environment": {}})");
    draw();
    EXPECT_TRUE(near(centre(), {0.2, 0.23, 0.28}, step));
}

} // namespace
} // namespace cairn
