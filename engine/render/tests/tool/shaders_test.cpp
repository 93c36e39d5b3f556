#include "render_fixture.hpp"

#include <cairn/render/shader_compiler.hpp>

#include <ranges>

namespace cairn {
namespace {

/// One wall that fills the flat view.
class Shaders : public RenderFixture {
protected:
    Shaders() { shader_compiler = compile_shader; }

    void use(std::string_view source, std::string_view fields = R"("shading": "unlit")") {
        save("own.shader.glsl", source);
        set(wall, "Model", "material", fmt(R"({{"shader": "game:own", {}}})", fields));
        draw();
    }

    std::string problems() const { return join(std::views::transform(renderer->problems(), summarize)); }

    Entity camera = add_flat_view();
    Entity wall = add(fmt(R"({{"Model": {{"asset": "{}"}}}})", make_model(make_wall())));
};

TEST_F(Shaders, ASurfaceIsLitAndShadowedLikeAnyOther) {
    add(R"({"rotation_degrees": [0, 45, 0], "Light": {"shadows": true}})");
    add(R"({"position": [4, 0, 4], "Model": {}})");
    use("void surface(inout Surface s) { s.color *= vec3(s.uv, s.position.y / 5); }", R"("color": [1, 0.5, 1])");
    EXPECT_TRUE(near(at(70, 20), Vec3(0.705, 0.205 / 2, 0.59) * 0.7071, step));
    EXPECT_EQ(centre(), Vec3(0));
}

TEST_F(Shaders, ASurfaceKnowsItsPixel) {
    use("void surface(inout Surface s) { s.color = vec3(gl_FragCoord.x / 100); }");
    EXPECT_TRUE(near(at(70, 20), Vec3(0.705), step));
}

TEST_F(Shaders, ADiscardedPixelIsAHoleAndLeavesItsNeighboursAsTheyWere) {
    add(R"({"Light": {}})");
    use("void surface(inout Surface s) {}", R"("roughness": 0.3)");
    const Vec3 whole = at(51, 50);
    use("void surface(inout Surface s) { if (s.uv.x < 0.51) discard; else s.alpha = 1; }", R"("roughness": 0.3)");
    EXPECT_EQ(at(50, 50), Vec3(0));
    EXPECT_GT(whole.r, 0.5);
    EXPECT_EQ(at(51, 50), whole);
}

TEST_F(Shaders, ParametersOfEveryTypeArriveOrKeepTheirDefaults) {
    const std::string source = R"(
        uniform float share = 0.5;
        uniform int count = 2;
        uniform bool on;
        uniform vec2 pair = vec2(0.25);
        uniform vec3 color = vec3(1, 0, 0);
        uniform sampler2D numbers;
        layout(srgb) uniform sampler2D colors;
        void surface(inout Surface s) {
            vec3 right = vec3(share * count / 4, on ? pair.x : pair.y, 0);
            s.color = s.uv.x > 0.5 ? right : color * vec3(texture(numbers, s.uv).r, texture(colors, s.uv).g, 1);
        })";
    use(source);
    EXPECT_TRUE(near(at(80, 50), {0.25, 0.25, 0}, step));
    EXPECT_TRUE(near(at(20, 50), {1, 0, 0}, step));
    use(source, fmt(R"("shading": "unlit", "parameters": {{"share": 0.25, "count": 12, "on": true, "pair": [0.5, 1],
                       "color": "#ffff80", "numbers": "{0}", "colors": "{0}"}})",
                    make_image({1, 1}, [](int, int) { return glm::ivec4(128); })));
    EXPECT_TRUE(near(at(80, 50), {0.75, 0.5, 0}, step));
    EXPECT_TRUE(near(at(20, 50), {0.502, 0.2158, 0.2158}, step));
}

TEST_F(Shaders, AVertexMovesWithTimeInThePictureAndInShadowsAndPastItsBounds) {
    add(R"({"position": [0, 0, -2.5], "scale": [20, 20, 1], "Model": {}})");
    add(R"({"rotation_degrees": [0, 45, 0], "Light": {"shadows": true}})");
    world.transforms.edit(wall) = {.position = {0, -20, 0}, .scale = Vec3(0.1)};
    set(wall, "Model", "cull_margin", "25");
    world.game_ticks = 121;
    request.blend = 0;
    use(R"(void vertex(inout Vertex v) { v.position.y += 110 * time; v.custom.g = v.to_world[3].y / -40; }
           void surface(inout Surface s) { s.color = s.custom.rgb; })");
    EXPECT_TRUE(near(at(50, 30), {0, 0.5, 0}, step));
    EXPECT_EQ(at(30, 30), Vec3(0));
    EXPECT_NEAR(at(30, 40).r, 0.7071, step);
}

TEST_F(Shaders, AlphaFromASurfaceCutsItsShadowToo) {
    add(R"({"position": [0, 0, -0.5], "scale": [20, 20, 1], "Model": {}})");
    add(R"({"rotation_degrees": [0, 45, 0], "Light": {"shadows": true}})");
    world.transforms.edit(wall) = {.position = {8, 0, 8}, .scale = Vec3(0.4)};
    use("void surface(inout Surface s) { s.alpha = s.position.y > 0 ? 1 : 0; }", R"("alpha_mode": "mask")");
    EXPECT_EQ(at(50, 40).r, 0);
    EXPECT_NEAR(at(50, 60).r, 0.7071, step);
}

TEST_F(Shaders, AShaderThatStopsCompilingUsesItsLastGoodVersionUntilItIsFixed) {
    use("uniform float red = 1;\nvoid surface(inout Surface s) { s.color = vec3(red, 0, 0); }");
    save("own.shader.glsl", "uniform vec2 other;\nvoid surface(inout Surface s) {\n  s.color = blue;\n}");
    draw();
    EXPECT_EQ(centre(), Vec3(1, 0, 0));
    EXPECT_EQ(problems(), "own.shader.glsl:3: 'blue' : undeclared identifier");
    save("own.shader.glsl", "void surface(inout Surface s) { s.color = vec3(0, 0, 1); }");
    draw();
    EXPECT_EQ(centre(), Vec3(0, 0, 1));
    EXPECT_EQ(problems(), "");
}

TEST_F(Shaders, AShaderThatNeverCompiledIsIgnoredAndItsErrorEndsWithItsMaterial) {
    use("void surface(inout Surface s) { oops }", R"("shading": "unlit", "color": [0, 1, 0])");
    EXPECT_EQ(centre(), Vec3(0, 1, 0));
    EXPECT_TRUE(contains(problems(), "own.shader.glsl:1:"));
    set(wall, "Model", "material", "{}");
    draw();
    EXPECT_EQ(problems(), "");
}

TEST_F(Shaders, NumbersThatAreNotNumbersDoNotSpreadThroughBloom) {
    set(camera, "Camera", "bloom", "0.1");
    use("uniform float zero;\nvoid surface(inout Surface s) { s.color = vec3(s.uv.x < 0.1 ? zero / zero : 0.5); }");
    EXPECT_NEAR(at(60, 50).r, 0.5, 2 * step);
}

std::string check(std::string_view source, std::string_view included = "") {
    const auto read = [&](const std::string&) -> Result<std::string> { return std::string(included); };
    return error_of(parse_shader("fx/a.shader.glsl", source, read).and_then(compile_shader));
}

TEST(ShaderCheck, AnErrorIsAtTheAuthorsFileAndLine) {
    const std::string source = "/* two\nlines */\n#include \"lib/noise.glsl\"\nvoid surface(inout Surface s) {\n"
                               "  s.color = vec3(wobble());\n}";
    EXPECT_EQ(check(source, "float wobble() { return fwidth(time); }"), "no error");
    EXPECT_TRUE(contains(check(source, "\nfloat wobble() { return x; }"), "fx/lib/noise.glsl:2: 'x'"));
    EXPECT_TRUE(contains(check(source, "\n\n\n"), "fx/a.shader.glsl:5: 'wobble'"));
}

TEST(ShaderCheck, AMissingBraceOrAWrongSignatureStillNamesTheFile) {
    EXPECT_TRUE(contains(check("void surface(inout Surface s) {"), "fx/a.shader.glsl: "));
    EXPECT_TRUE(contains(check("void vertex(inout Surface s) {}"), "'void vertex(inout Vertex v)'"));
}

TEST(ShaderCheck, AGameMayReuseTheEnginesPrivateNames) {
    EXPECT_EQ(check(R"(
        uniform vec3 color;
        uniform vec3 position;
        uniform sampler2D height_map;
        uniform sampler2D normal_map;
        uniform float frame;
        uniform float material;
        struct GpuLight { float glow; };
        bool has(uint bits) { return bits != 0u; }
        vec3 normalize_or_zero(vec3 v) { return v; }
        void surface(inout Surface s) { s.color = color * frame * material; if (has(1u)) { discard; } })"),
              "no error");
}

TEST(ShaderCheck, AResourceOfItsOwnIsRefusedSinceNothingWouldBeBoundToIt) {
    EXPECT_TRUE(
        contains(check("layout(set = 2, binding = 30) buffer B { float x; };\nvoid surface(inout Surface s) {}"),
                 "fx/a.shader.glsl:1: "));
}

TEST_F(Shaders, FourImagesLeaveRoomForEveryMapAtItsOwnSize) {
    const auto plain = [&](int size, glm::ivec3 color) {
        return make_image({size, size}, [&](int, int) { return glm::ivec4(color, 255); });
    };
    add(R"({"rotation_degrees": [20, 30, 0], "Light": {}})");
    const std::string maps =
        fmt(R"("texture": "{}", "metallic": 1, "metallic_map": "{}", "roughness_map": "{}", "emissive": [1, 1, 1],
        "emissive_map": "{}", "normal_map": "{}", "occlusion_map": "{}", "height_map": "{}", "parallax": true)",
            plain(1, {200, 100, 50}), plain(2, glm::ivec3(99)), plain(3, glm::ivec3(150)), plain(4, {0, 0, 90}),
            plain(5, {160, 128, 250}), plain(6, glm::ivec3(200)), plain(7, glm::ivec3(255)));
    use("void surface(inout Surface s) {}", maps);
    const Vec3 expected = centre();
    use("uniform sampler2D a;\nuniform sampler2D b;\nuniform sampler2D c;\nuniform sampler2D d;\n"
        "void surface(inout Surface s) { s.emissive.g += texture(a, s.uv).r * texture(b, s.uv).r * texture(c, s.uv).r "
        "* texture(d, s.uv).r; }",
        fmt(R"({}, "parameters": {{"b": "{}", "d": "{}"}})", maps, plain(1, glm::ivec3(128)),
            plain(1, glm::ivec3(64))));
    EXPECT_EQ(problems(), "");
    EXPECT_TRUE(near(centre(), expected + Vec3(0, 0.125, 0), step));
}

TEST_F(Shaders, WhatMovesWithTimeHasItsMotionAndItsShadowFollows) {
    save("own.shader.glsl", "void vertex(inout Vertex v) { v.position.y += 12 * time; }");
    add(R"({"rotation_degrees": [0, 45, 0], "Light": {"shadows": true}})");
    add(R"({"position": [3, 0, 3], "Model": {"cull_margin": 3, "material": {"shader": "game:own"}}})");
    const auto play = [&] {
        for (int tick = 0; tick < 5; ++tick) {
            advance_clock(world);
            draw();
        }
    };
    play();
    EXPECT_EQ(at(50, 40).r, 0);
    EXPECT_GT(at(50, 50).r, 0.5);
    restart({.antialiasing = Antialiasing::temporal});
    request.shown_target = "motion";
    play();
    // Two pixels a frame, where 16 would be 255.
    EXPECT_NEAR(picture.pixels.at(4 * (30 * side + 80) + 1), 127.5 + 16, 1.5);
}

TEST_F(Shaders, WhatIsDiscardedLeavesNoDepth) {
    add(R"({"position": [0, 0, -2], "scale": [9, 9, 1], "Model": {"material": {"shading": "unlit", "color": [0, 1, 0]}}})");
    restart({.antialiasing = Antialiasing::temporal});
    use("void surface(inout Surface s) { if (s.uv.x < 0.5) discard; }");
    EXPECT_TRUE(near(at(25, 50), {0, 1, 0}, step));
    EXPECT_TRUE(near(at(75, 50), Vec3(1), step));
}

TEST_F(RenderFixture, CompilingAheadNoNewMaterialWaitsForAPipelineAndThePictureIsTheSame) {
    shader_compiler = compile_shader;
    add_flat_view();
    save("green.shader.glsl", "void surface(inout Surface s) { s.emissive.g = 1; }");
    restart({.compile_ahead = true});
    draw();
    const std::string image =
        make_image({8, 8}, [](int x, int y) { return glm::ivec4(x * 30, y * 30, 200, 255 - x * 30); });
    const std::array materials{
        std::string("{}"),
        std::string(R"({"shader": "game:green"})"),
        fmt(R"({{"shading": "unlit", "texture": "{}", "alpha_mode": "mask", "double_sided": true}})", image),
        fmt(R"({{"shading": "classic", "specular": [1, 1, 1], "normal_map": "{}"}})", image),
        fmt(R"({{"metallic": 1, "roughness_map": "{0}", "height_map": "{0}", "parallax": true}})", image),
        std::string(R"({"alpha_mode": "blend", "color": [1, 0, 0, 0.6]})"),
    };
    for (int index = 0; const std::string& material : materials) {
        add(fmt(R"({{"position": [{}, 0, 1], "Model": {{"asset": "core:sphere", "material": {}}}}})", 1.5 * index++ - 4,
                material));
    }
    add(R"({"scale": [9, 9, 0.1], "Model": {}, "Decal": {"color": [0, 0, 1, 0.5], "size": [0.5, 0.5, 3]}})");
    add(R"({"Environment": {"sky": {}, "fog": {}, "ambient_occlusion": 1}, "Light": {"shadows": true, "intensity": 0.3}})");
    add(R"({"position": [0, 2, 3], "Light": {"type": "spot", "shadows": true, "angle_degrees": 80}})");
    EXPECT_EQ(draw().pipelines_made, 0);
    const Image generic = picture;
    restart({});
    EXPECT_GT(draw().pipelines_made, 6);
    EXPECT_LE(max_difference_from(generic), 1);
}

} // namespace
} // namespace cairn
