#include "render_fixture.hpp"

#include <cairn/assets/models/mesh_tools.hpp>
#include <cairn/visuals/visuals.hpp>

#include <cmath>
#include <numbers>

namespace cairn {
namespace {

using glm::ivec4;

/// One wall that fills the flat view, so that the pixel (x, y) shows the UVs (x + 0.5, y + 0.5) / 100.
class Materials : public RenderFixture {
protected:
    void set_material(std::string_view material) {
        set(wall, "Model", "material", material);
        draw();
    }
    void set_mesh(Mesh mesh) { set(wall, "Model", "asset", fmt(R"("{}")", make_model(std::move(mesh)))); }
    std::string plain(ivec4 texel) {
        return make_image({1, 1}, [&](int, int) { return texel; });
    }
    /// Red is u and green is v.
    std::string uv_gradient() {
        return make_hdr_image({128, 128}, 1, [](int x, int y, int) { return (glm::vec3(x, y, -0.5) + 0.5F) / 128.0F; });
    }
    Entity add_sun(const Vec3& toward) {
        const Entity sun = add(R"({"Light": {}})");
        world.transforms.edit(sun).rotation = look_rotation(-toward);
        return sun;
    }
    /// Turns the camera about the wall's middle, to the right.
    void look_from(double degrees, double pixel_size = 0.1) {
        set(camera, "Camera", "height", fmt("{}", side * pixel_size));
        const Quat turn = euler_rotation({0, glm::radians(degrees), 0});
        world.transforms.edit(camera) = {turn * Vec3(-pixel_size / 2, pixel_size / 2, 10), turn};
    }

    Entity camera = add_flat_view();
    Entity wall = add(fmt(R"({{"Model": {{"asset": "{}"}}}})", make_model(make_wall())));
};

TEST_F(Materials, TheSlotDecidesWhetherAnImageIsSrgb) {
    add(R"({"Environment": {"ambient": [1, 0, 0]}})");
    const std::string grey = plain(ivec4(128));
    set_material(fmt(R"({{"occlusion_map": "{0}", "emissive": [0, 1, 0], "emissive_map": "{0}"}})", grey));
    EXPECT_TRUE(near(centre(), {0.502, 0.2158, 0}, step));
    set_material(fmt(R"({{"occlusion_map": "{}", "occlusion_strength": 0.5}})", grey));
    EXPECT_NEAR(centre().r, 0.751, step);
}

TEST_F(Materials, RoughnessIsInGreenAndMetalInBlue) {
    add(R"({"Light": {"intensity": 0.2}})");
    set_material(fmt(R"({{"metallic": 1, "metallic_map": "{0}", "roughness_map": "{0}"}})", plain({0, 153, 255, 255})));
    EXPECT_NEAR(centre().r, 0.2 / (4 * std::pow(0.6, 4)), step);
}

TEST_F(Materials, ASpecularMapColorsTheHighlight) {
    add(R"({"Light": {}})");
    set_material(fmt(R"({{"shading": "classic", "color": [0, 0, 0], "specular": [1, 1, 0.5], "specular_map": "{}"}})",
                     plain({128, 0, 255, 255})));
    EXPECT_TRUE(near(centre(), {0.2158, 0, 0.5}, step));
}

TEST_F(Materials, UvsAreScaledThenTurnedThenOffset) {
    // The material takes (0.205, 0.405) to (0.51, 0.405), and the map's scale takes that to (0.51, 0.2025).
    set_material(fmt(R"({{"shading": "unlit", "uv_scale": [2, 1], "uv_offset": [0.1, 0],
                  "texture": {{"image": "{}", "uv_scale": [1, 0.5], "uv_rotation": {}, "uv_offset": [0.1, 0.8]}}}})",
                     uv_gradient(), std::numbers::pi / 2));
    EXPECT_TRUE(near(at(20, 40), {0.2025 + 0.1, -0.51 + 0.8, 0}, step));
}

TEST_F(Materials, EachAxisWrapsInItsOwnWay) {
    const std::string image = uv_gradient();
    const auto at_one_and_a_quarter = [&](const char* wrap_u, const char* wrap_v) {
        set_material(fmt(R"({{"shading": "unlit", "uv_offset": [0.745, 0.745],
                      "texture": {{"image": "{}", "wrap_u": "{}", "wrap_v": "{}"}}}})",
                         image, wrap_u, wrap_v));
        return centre();
    };
    EXPECT_TRUE(near(at_one_and_a_quarter("repeat", "mirror"), {0.25, 0.75, 0}, step));
    EXPECT_TRUE(near(at_one_and_a_quarter("clamp", "repeat"), {1, 0.25, 0}, step));
}

TEST_F(Materials, NearestShowsSquareTexels) {
    const std::string halves = make_image({2, 1}, [](int x, int) { return ivec4(255 * x); });
    set_material(fmt(R"({{"shading": "unlit", "texture": {{"image": "{}", "filter": "nearest"}}}})", halves));
    EXPECT_EQ(at(49, 50).r, 0);
    EXPECT_EQ(at(50, 50).r, 1);
}

TEST_F(Materials, SecondUvsAndVertexColorsAndTintAllCount) {
    Mesh mesh = make_wall();
    mesh.second_uvs.assign(4, {0.8, 0.6});
    mesh.colors.assign(4, {0.5, 1, 1, 1});
    set_mesh(mesh);
    set(wall, "Model", "tint", "[1, 0.5, 1]");
    set_material(fmt(R"({{"shading": "unlit", "texture": {{"image": "{}", "uv_set": 2}}}})", uv_gradient()));
    EXPECT_TRUE(near(centre(), {0.4, 0.3, 0}, step));
}

TEST_F(Materials, CompressedBlocksAreReadAsTheirSpecificationSays) {
    // In each block every index is 0, which picks the first endpoint.
    const auto block = [&](PixelFormat format, std::vector<std::uint8_t> bytes) {
        return assets.add(Image{4, 4, std::move(bytes), format});
    };
    // Red 31 of 31, and green 32 of 63, in sRGB.
    set_material(
        fmt(R"({{"shading": "unlit", "texture": "{}"}})", block(PixelFormat::bc1, {0, 0xfc, 0, 0, 0, 0, 0, 0})));
    EXPECT_TRUE(near(centre(), {1, srgb_to_linear(32 / 63.0), 0}, step));
    // A one-channel image can be used as any map.
    add(R"({"Light": {"intensity": 0.2}})");
    set_material(
        fmt(R"({{"metallic": 1, "roughness_map": "{}"}})", block(PixelFormat::bc4, {153, 0, 0, 0, 0, 0, 0, 0})));
    EXPECT_NEAR(centre().r, 0.2 / (4 * std::pow(0.6, 4)), step);
    // Two channels are a normal's x and y, here 0.6 and 0.
    set_material(fmt(R"({{"normal_map": "{}"}})",
                     block(PixelFormat::bc5, {204, 0, 0, 0, 0, 0, 0, 0, 128, 0, 0, 0, 0, 0, 0, 0})));
    EXPECT_NEAR(centre().r, 0.2 * 0.8, step / 2);
}

TEST_F(Materials, ANormalMapOfTwoChannelsGetsItsZInAnyFormat) {
    add(R"({"Light": {"intensity": 0.2}})");
    // An x of 0.6 and a y of 0, as bytes, half floats and a BC1 block, whose red is 25 of 31.
    for (const Image& image :
         {Image{1, 1, {204, 128, 0, 255}}, Image{1, 1, {0x66, 0x3A, 0, 0x38, 0, 0, 0, 0x3C}, PixelFormat::rgba16f},
          Image{4, 4, {0, 0xCC, 0, 0, 0, 0, 0, 0}, PixelFormat::bc1}}) {
        set_material(fmt(R"({{"normal_map": "{}"}})", assets.add(image)));
        EXPECT_NEAR(centre().r, 0.2 * 0.8, step);
    }
}

TEST_F(Materials, ALongThinImageHasMipmapsAllTheWayDown) {
    const std::string stripes = make_image({64, 2}, [](int x, int) { return ivec4(x % 4 == 0 ? 255 : 0); });
    set_material(fmt(R"({{"shading": "unlit", "texture": "{}", "uv_scale": [500, 500]}})", stripes));
    EXPECT_NEAR(centre().r, 0.25, step);
}

TEST_F(Materials, AFilesOwnMipmapsAreUsed) {
    Image image{.width = 2, .height = 2, .pixels = std::vector<std::uint8_t>(16, 255), .levels = 2};
    image.pixels.insert(image.pixels.end(), {0, 255, 0, 255});
    set_material(
        fmt(R"({{"shading": "unlit", "texture": "{}", "uv_scale": [500, 500]}})", assets.add(std::move(image))));
    EXPECT_EQ(centre(), Vec3(0, 1, 0));
}

TEST_F(Materials, ANormalMapLeansRightAndUpWithOrWithoutTangentsAndInAMirror) {
    const Vec3 to_sun = glm::normalize(Vec3(1, 2, 2));
    add_sun(to_sun);
    // (0.6, 0.48, 0.64).
    const std::string material = fmt(R"({{"normal_map": "{}"}})", plain({204, 189, 209, 255}));
    Mesh with_tangents = make_wall();
    generate_tangents(with_tangents);
    for (const Mesh& mesh : {make_wall(), with_tangents}) {
        set_mesh(mesh);
        for (const Vec3 scale : {Vec3(1, 1, 1), {-1, 1, 1}, {3, -1, 1}}) {
            world.transforms.edit(wall).scale = scale;
            set_material(material);
            EXPECT_NEAR(centre().r, glm::dot(Vec3(0.6, 0.48, 0.64) * glm::sign(scale), to_sun), step);
        }
    }
}

TEST_F(Materials, AHeightMapAloneGivesItsSlope) {
    add_sun({-1, 0, 1});
    // It rises by half of its width, to the right.
    set_material(fmt(R"({{"height_map": "{}", "height_scale": 0.5}})", uv_gradient()));
    EXPECT_NEAR(centre().r, glm::dot(glm::normalize(Vec3(-0.5, 0, 1)), glm::normalize(Vec3(-1, 0, 1))), step);
}

TEST_F(Materials, ParallaxShiftsByDepthTimesTheTangentOfTheViewAngle) {
    // A floor 0.8 of the way down a relief that is 0.2 of the map deep.
    const std::string material =
        fmt(R"({{"shading": "unlit", "texture": "{}", "height_map": "{}", "height_scale": 0.2, "parallax": true}})",
            uv_gradient(), plain(ivec4(51)));
    for (const double degrees : {0.0, 30.0, 45.0, 65.0, -50.0}) {
        look_from(degrees);
        set_material(material);
        EXPECT_TRUE(near(centre(), {0.5 - 0.16 * std::tan(glm::radians(degrees)), 0.5, 0}, step)) << degrees;
    }
}

TEST_F(Materials, ParallaxStaysBoundedAtAGrazingAngle) {
    look_from(89, 0.002);
    set_material(
        fmt(R"({{"shading": "unlit", "texture": "{}", "height_map": "{}", "height_scale": 0.05, "parallax": true}})",
            uv_gradient(), plain(ivec4(0))));
    // The true shift would be 57 depths. It must lie between that at 75 degrees and 8 depths.
    EXPECT_LT(centre().r, 0.5 - 0.05 * 3.7);
    EXPECT_GT(centre().r, 0.5 - 0.05 * 8 - step);
}

TEST_F(Materials, ARidgeHidesAndShadowsTheGroundBehindIt) {
    // The right half stands 2 m above the left.
    const std::string cliff = make_image({256, 1}, [](int x, int) { return ivec4(x < 128 ? 0 : 255); });
    const std::string relief = fmt(R"("height_map": "{}", "height_scale": 0.2, "parallax": true)", cliff);
    add_sun({1, 0, 1});
    set_material(fmt("{{{}}}", relief));
    EXPECT_NEAR(at(28, 50).r, 0.7071, step);
    EXPECT_EQ(at(35, 50).r, 0);
    EXPECT_EQ(at(45, 50).r, 0);
    EXPECT_NEAR(at(55, 50).r, 0.7071, step);
    // From the right at 45 degrees, the eye goes from the ridge's top straight to the ground 2 m beyond it.
    look_from(45);
    set_material(fmt(R"({{"shading": "unlit", "texture": "{}", {}}})", uv_gradient(), relief));
    EXPECT_NEAR(at(52, 50).r, 0.5 + 0.02 * std::numbers::sqrt2, step);
    EXPECT_NEAR(at(48, 50).r, 0.3 - 0.02 * std::numbers::sqrt2, step);
}

TEST_F(Materials, AMaskCutsWhereAlphaIsBelowTheCutoffAndOpaqueIgnoresIt) {
    const std::string ramp = make_image({256, 1}, [](int x, int) { return ivec4(255, 255, 255, x); });
    const auto first_column = [&](std::string_view fields) {
        set_material(
            fmt(R"({{"shading": "unlit", "texture": {{"image": "{}", "wrap_u": "clamp"}}, {}}})", ramp, fields));
        return extent().from.x;
    };
    EXPECT_EQ(first_column(R"("alpha_mode": "mask", "alpha_cutoff": 0.3)"), 30);
    EXPECT_EQ(first_column(R"("alpha_mode": "mask", "alpha_cutoff": 0.3, "color": [1, 1, 1, 0.5])"), 60);
    EXPECT_EQ(first_column(R"("alpha_cutoff": 0.3)"), 0);
}

TEST_F(Materials, BlendingIsLinearAndFarthestFirstOverTheBackground) {
    add(R"({"Environment": {"background": [0, 0, 1]}})");
    set(wall, "Model", "material", R"({"shading": "unlit", "alpha_mode": "blend", "color": [1, 0, 0, 0.5]})");
    const Entity green =
        add(R"({"Model": {"material": {"shading": "unlit", "alpha_mode": "blend", "color": [0, 1, 0, 0.5]}}})");
    world.transforms.edit(green).position.z = -2;
    draw();
    EXPECT_TRUE(near(centre(), {0.5, 0.25, 0.25}, step));
    world.transforms.edit(green).position.z = 2;
    draw();
    EXPECT_TRUE(near(centre(), {0.25, 0.5, 0.25}, step));
}

TEST_F(Materials, TheBackOfADoubleSidedSurfaceIsLitAsAFront) {
    add_sun({0, 0, 1});
    world.transforms.edit(wall).rotation = look_rotation({0, 0, 1});
    set_material("{}");
    EXPECT_EQ(centre().r, 0);
    for (const double width : {1.0, -1.0}) {
        world.transforms.edit(wall).scale.x = width;
        set_material(R"({"double_sided": true})");
        EXPECT_NEAR(centre().r, 1, step);
    }
}

TEST_F(Materials, LinesAndPointsWithNoNormalsAreUnlitAndAPixelWide) {
    Mesh mesh{.vertices = {{{-2.95, 1.05, 0}}, {{3.05, 1.05, 0}}}, .indices = {0, 1}, .topology = Topology::lines};
    compute_bounds(mesh);
    set_mesh(mesh);
    EXPECT_EQ(draw().triangles, 0);
    EXPECT_NEAR(extent().size().x, 60, 1);
    EXPECT_EQ(extent().size().y, 1);
    mesh.topology = Topology::points;
    set_mesh(mesh);
    draw();
    EXPECT_EQ(at(20, 39).r + at(80, 39).r, 2);
    EXPECT_EQ(at(50, 39).r, 0);
}

TEST_F(Materials, AnEditToAnImageAMaterialOrAModelShowsInTheNextFrame) {
    const std::string image = plain(ivec4(255));
    Material material{.shading = Shading::unlit, .texture = {{image}}};
    const std::string id = assets.add(ok(assets.resolve(material)));
    const std::string model = assets.add(LoadedModel());
    set(wall, "Model", "asset", fmt(R"("{}")", model));
    set_material(fmt(R"("{}")", id));
    EXPECT_EQ(centre(), Vec3(0));

    ok(assets.replace(model,
                      LoadedModel{{{std::make_shared<Mesh>(make_wall()), ok(assets.inline_material(Material()))}}}));
    draw();
    EXPECT_EQ(centre(), Vec3(1));
    ok(assets.edit(image, [](Image& edited) {
        edited.pixels[0] = 0;
        return Status();
    }));
    draw();
    EXPECT_EQ(centre(), Vec3(0, 1, 1));
    material.color = {1, 0, 1};
    ok(assets.replace(id, ok(assets.resolve(material))));
    draw();
    EXPECT_EQ(centre(), Vec3(0, 0, 1));
}

TEST_F(Materials, AMasksCoverageIsTheSameAtAnyScale) {
    request.size = {256, 256};
    // White discs on clear black, whose alpha falls evenly from the middle to 0 at half the width of their squares.
    const std::string discs = make_image({64, 64}, [](int x, int y) {
        const double alpha = std::max(1 - glm::length(Vec2(x % 16, y % 16) - 7.5) / 8, 0.0);
        return ivec4(glm::ivec3(alpha > 0 ? 255 : 0), std::lround(255 * alpha));
    });
    for (const double cutoff : {0.3, 0.6}) {
        for (const int repeats : {1, 7, 32, 256, 5000}) {
            set_material(fmt(R"({{"shading": "unlit", "texture": "{0}", "alpha_mode": "mask", "alpha_cutoff": {1},
                          "uv_scale": [{2}, {2}]}})",
                             discs, cutoff, repeats));
            double light = 0;
            for (int pixel = 0; pixel < 256 * 256; ++pixel) {
                light += at(pixel % 256, pixel / 256).r;
            }
            const double radius = (1 - cutoff) / 2;
            EXPECT_NEAR(light / (256 * 256), std::numbers::pi * radius * radius, 0.03) << cutoff << " " << repeats;
        }
    }
}

TEST_F(Materials, ChangesToAModelsMaterialKeepItsOtherFieldsAndFollowIt) {
    const std::string yellow = plain({255, 255, 0, 255});
    const std::string id = assets.add(ok(assets.resolve({.shading = Shading::unlit, .texture = {{yellow}}})));
    set_material(fmt(R"("{}")", id));
    set(wall, "Model", "material_changes", R"({"color": [0, 1, 1], "texture": {"uv_offset": [0.5, 0]}})");
    draw();
    EXPECT_TRUE(near(centre(), {0, 1, 0}, step));

    const std::string blue = plain({0, 0, 255, 255});
    ok(assets.replace(id, ok(assets.resolve({.shading = Shading::unlit, .texture = {{blue}}}))));
    ok(refresh_changed_materials(world));
    draw();
    EXPECT_TRUE(near(centre(), {0, 0, 1}, step));

    set(wall, "Model", "material_changes", R"({"emissive": [1, 0, 0]})");
    draw();
    EXPECT_TRUE(near(centre(), {1, 0, 1}, step));
    set(wall, "Model", "material_changes", "null");
    draw();
    EXPECT_TRUE(near(centre(), {0, 0, 1}, step));
}

} // namespace
} // namespace cairn
