#include "render_fixture.hpp"

#include <cairn/core/jobs.hpp>
#include <cairn/scene/spawn.hpp>
#include <cairn/schema/json.hpp>
#include <cairn/visuals/particles.hpp>

namespace cairn {
namespace {

using glm::ivec2;

class ParticlePicture : public RenderFixture {
protected:
    ParticlePicture() { ok(add_particles(world, jobs)); }

    /// Spawns an emitter of still, solid squares 2 m wide, unless `fields` says otherwise.
    Entity emitter(std::string_view fields, const Vec3& at = Vec3(0)) {
        Value part =
            Map{{"burst", 1}, {"speed", 0}, {"size", 2}, {"lifetime", 2}, {"spread_degrees", 0}, {"texture", white}};
        merge(part, ok(parse_json(fmt("{{{}}}", fields), "test")));
        return ok(spawn(world, Map{{"position", at}, {"Particles", part}}));
    }

    FrameCounts draw_after(int ticks) {
        for (int tick = 0; tick < ticks; ++tick) {
            advance_clock(world);
            ok(step_particles(world));
        }
        return draw();
    }

    JobPool jobs{1};
    Entity camera = add_flat_view();
    std::string white = make_image({1, 1}, [](int, int) { return glm::ivec4(255); });
};

TEST_F(ParticlePicture, SizeAndColourFollowTheirKeysThroughALife) {
    emitter(R"("size_over_life": [1, 3], "color": [1, 1, 0.5], "color_over_life": [[1, 0, 0], [1, 1, 1], [1, 0, 1]])");
    draw_after(30);
    EXPECT_EQ(extent().size(), ivec2(30));
    EXPECT_TRUE(near(centre(), {1, 0.5, 0.25}, step));
    draw_after(60);
    EXPECT_EQ(extent().size(), ivec2(50));
    EXPECT_TRUE(near(centre(), {1, 0.5, 0.5}, step));
}

TEST_F(ParticlePicture, AParticleWithNoTextureIsASoftDot) {
    add(R"({"Particles": {"burst": 1, "speed": 0, "size": 8}})");
    draw_after(1);
    EXPECT_NEAR(centre().r, 1, step);
    EXPECT_NEAR(at(70, 50).r, 0.55, 0.03);
    EXPECT_EQ(at(80, 80).r, 0);
}

TEST_F(ParticlePicture, AdditiveParticlesAddTheirLightEvenToAPlainBackground) {
    add(R"({"Environment": {"background": [0, 0.25, 0.5]}})");
    const Entity glow = emitter(R"("burst": 3, "additive": true, "color": [0.4, 0.2, 0, 0.5])");
    draw_after(1);
    EXPECT_TRUE(near(centre(), {0.6, 0.55, 0.5}, step));
    set(glow, "Particles", "color", "[1e6, 1e6, 1e6]");
    set(camera, "Camera", "tonemap", R"("neutral")");
    draw();
    EXPECT_TRUE(near(centre(), Vec3(1), step));
}

TEST_F(ParticlePicture, BlendedParticlesAreDrawnFarthestFirstFromEitherSide) {
    // The older is red and further along +Z.
    emitter(R"("burst": 0, "rate": 1, "speed": 1, "direction": [0, 0, 1], "lifetime": 4,
               "color_over_life": [[0, 1, 0], [0, 1, 0], [1, 0, 0], [1, 0, 0]], "prewarm": true)");
    draw_after(6);
    EXPECT_EQ(centre(), Vec3(1, 0, 0));
    world.transforms.edit(camera) = {{0, 0, -10}, look_rotation({0, 0, 1})};
    draw();
    EXPECT_EQ(centre(), Vec3(0, 1, 0));
}

TEST_F(ParticlePicture, EmittersSortWithBlendedModelsAndAreHiddenByOpaqueOnes) {
    const std::string wall = make_model(make_wall());
    for (const int z : {-1, 1}) {
        add(fmt(R"({{"position": [0, 0, {}], "Model": {{"asset": "{}", "material":
                    {{"shading": "unlit", "alpha_mode": "blend", "color": [0, 0, 1, 0.5]}}}}}})",
                z, wall));
    }
    emitter(R"("color": [1, 0, 0, 0.5])", {0, 0, 2});
    emitter(R"("color": [0, 1, 0, 0.5])", {0, 0, 0});
    draw_after(1);
    EXPECT_TRUE(near(centre(), {0.5, 0.125, 0.25 + 0.0625}, step));
    add(R"({"position": [0, 0, 4], "Model": {"material": {"shading": "unlit"}}})");
    draw();
    EXPECT_EQ(centre(), Vec3(1));
}

TEST_F(ParticlePicture, AFrameBetweenTicksInterpolatesParticlesAndHidesThoseNotYetEmitted) {
    emitter(R"("speed": 120, "direction": [1, 0, 0])");
    emitter(R"("burst": 0, "rate": 80, "color": [0, 1, 0])", {0, 3, 0});
    request.blend = 0.5;
    draw_after(1);
    EXPECT_EQ(extent().from, ivec2(50, 40));
    EXPECT_EQ(at(50, 20).g, 0);
    request.blend = 1;
    draw();
    EXPECT_EQ(extent().from, ivec2(60, 40));
    EXPECT_EQ(at(50, 20).g, 1);
}

TEST_F(ParticlePicture, EachVisibleEmitterIsOneDrawEvenIfOnlyItsEdgeShows) {
    const int empty = draw_after(0).draw_calls;
    emitter(R"("burst": 500)", {0, 0, 20});
    emitter(R"("burst": 500)", {9, 0, 0});
    world.hierarchy.set_visible(emitter(R"("burst": 500)"), false);
    EXPECT_EQ(draw_after(1).draw_calls, empty);
    emitter(R"("burst": 500, "size_over_life": [4])", {8, 0, 0});
    const FrameCounts one = draw_after(1);
    EXPECT_EQ(extent().from, ivec2(90, 10));
    emitter(R"("burst": 700, "additive": true)");
    const FrameCounts two = draw_after(1);
    EXPECT_EQ(two.draw_calls, one.draw_calls + 1);
    EXPECT_EQ(two.triangles, one.triangles + 1400);
}

TEST_F(ParticlePicture, FogDimsAdditiveParticlesAndColoursBlendedOnes) {
    add(R"({"Environment": {"background": [0, 0, 0], "fog": {"density": 0.1, "color": [0, 0, 1]}}})");
    emitter(R"("color": [1, 0, 0])", {-2, 0, 0});
    emitter(R"("color": [1, 0, 0], "additive": true)", {2, 0, 0});
    draw_after(1);
    const double through = std::exp(-0.1 * 10);
    EXPECT_TRUE(near(at(30, 50), {through, 0, 1 - through}, step));
    EXPECT_TRUE(near(at(70, 50) - at(50, 50), {through, 0, 0}, step));
}

TEST_F(ParticlePicture, ALitParticleTakesTheAmbientLightAndHalfTheSuns) {
    add(R"({"Environment": {"ambient": [0.2, 0, 0]}})");
    add(R"({"Light": {"color": [0, 1, 0]}})");
    emitter(R"("lit": true)");
    draw_after(1);
    EXPECT_TRUE(near(centre(), {0.2, 0.5, 0}, step));
}

TEST_F(ParticlePicture, ASheetIsPlayedRowByRowAndUpright) {
    // The top half of each frame is a step redder than the last.
    const std::string sheet = make_image(
        {32, 32}, [](int x, int y) { return glm::ivec4(y % 16 < 8 ? 60 * (1 + x / 16 + y / 16 * 2) : 0, 0, 0, 255); });
    emitter(fmt(R"("texture": "{}", "columns": 2, "rows": 2, "size": 4)", sheet));
    for (int frame = 1; frame <= 4; ++frame) {
        draw_after(frame == 1 ? 15 : 30);
        EXPECT_NEAR(at(50, 40).r, srgb_to_linear(60 * frame / 255.0), step);
        EXPECT_EQ(at(50, 60).r, 0);
    }
}

TEST_F(ParticlePicture, AStreakTrailsByItsStretchAndALocalOneFollowsItsEntityBetweenTicks) {
    const Entity entity = emitter(R"("speed": 4, "stretch": 0.5, "size": 1, "space": "local")");
    draw_after(60);
    EXPECT_EQ(extent().from, ivec2(45, 5));
    EXPECT_EQ(extent().to, ivec2(55, 35));
    world.transforms.edit(entity) = {{1, 0, 0}, euler_rotation({0, 0, glm::radians(90.0)})};
    draw();
    EXPECT_EQ(extent().from, ivec2(15, 45));
    EXPECT_EQ(extent().to, ivec2(45, 55));
}

} // namespace
} // namespace cairn
