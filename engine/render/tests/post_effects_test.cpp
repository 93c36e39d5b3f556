#include "render_fixture.hpp"

namespace cairn {
namespace {

using PostEffectsPicture = RenderFixture;

TEST_F(PostEffectsPicture, OcclusionHalvesAmbientLightAtTheFootOfAWallAndLeavesOpenGround) {
    add(R"({"position": [0, 3, 3], "look_at": [0, 0, 0], "Camera": {"tonemap": "none"}})");
    add(R"({"scale": [40, 1, 40], "Model": {"asset": "core:plane"}})");
    add(R"({"position": [0, 0, -0.5], "scale": [40, 40, 1], "Model": {}})");
    const Entity environment = add(R"({"Environment": {"ambient": [1, 0, 0], "ambient_occlusion": 1}})");
    add(R"({"rotation_degrees": [-90, 0, 0], "Light": {"color": [0, 1, 0]}})");
    request.size = {400, 400};
    const int calls = draw().draw_calls;
    EXPECT_NEAR(at(200, 203).r, 0.5, 0.12);
    EXPECT_NEAR(at(200, 203).g, 1, step);
    for (const int y : {0, 60, 340, 399}) {
        EXPECT_NEAR(at(200, y).r, 1, step) << y;
    }
    set(environment, "Environment", "ambient_occlusion", "0");
    EXPECT_EQ(draw().draw_calls, calls / 2);
    EXPECT_EQ(at(200, 203).r, 1);
}

TEST_F(PostEffectsPicture, BloomSpreadsLightAndConservesEnergy) {
    const Entity camera = add_flat_view();
    set(camera, "Camera", "bloom", "0.25");
    const Entity square = add(R"({"Model": {"material": {"shading": "unlit", "color": [0.8, 0.8, 0.8]}}})");
    request.size = {128, 128};
    world.transforms.edit(square).scale = Vec3(1.25);
    draw();
    double sum = 0;
    for (int index = 0; index < 128 * 128; ++index) {
        sum += at(index % 128, index / 128).r;
    }
    EXPECT_NEAR(sum / (16 * 16 * 0.8), 1, 0.02);
    EXPECT_GT(at(76, 64).r, at(84, 64).r);
    EXPECT_GT(at(84, 64).r, 0);
    world.transforms.edit(square).scale = {20, 20, 1};
    draw();
    EXPECT_NEAR(at(3, 3).r, 0.8, step);
}

TEST_F(PostEffectsPicture, NeitherToneMappingPathChangesTheBackground) {
    add(R"({"Environment": {"background": [0.9, 0.02, 0.5]}, "Camera": {"exposure": 3}})");
    add(R"({"position": [0, 0, -3], "Model": {"material": {"emissive": [0.1, 0.5, 2]}}})");
    draw();
    const Image inline_tone_mapped = picture;
    EXPECT_TRUE(near(at(0, 0), {0.9, 0.02, 0.5}, step));
    add(R"({"position": [0, 0, 9], "Model": {"material": {"alpha_mode": "blend"}}})");
    draw();
    EXPECT_LE(max_difference_from(inline_tone_mapped), 1);
}

TEST_F(PostEffectsPicture, AnisotropicFilteringKeepsStripesThatRunIntoTheDistance) {
    add(R"({"position": [0, 1, 0], "Camera": {"tonemap": "none"}, "Environment": {}})");
    add(fmt(R"({{"scale": [100, 1, 100], "Model": {{"asset": "core:plane",
                "material": {{"shading": "unlit", "texture": "{}", "uv_scale": [100, 100]}}}}}})",
            make_image({64, 64}, [](int x, int) { return glm::ivec4(x < 32 ? 0 : 255); })));
    // 10 m away a pixel spans 0.12 m across and 1.2 m along, and a stripe is 0.5 m wide.
    const auto contrast = [&](Quality quality) {
        restart({.quality = quality});
        draw();
        return at(47, 58).r - at(52, 58).r;
    };
    EXPECT_LT(contrast(Quality::low), 0.1);
    EXPECT_GT(contrast(Quality::high), 0.8);
}

} // namespace
} // namespace cairn
