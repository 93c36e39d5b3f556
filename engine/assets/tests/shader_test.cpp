#include "support.hpp"

#include <cairn/assets/types/shader.hpp>
#include <cairn/schema/json.hpp>

namespace cairn {
namespace {

constexpr std::string_view empty_surface = "\nvoid surface(inout Surface s) {}";

Result<Shader> parse(const std::string& text, const std::map<std::string, std::string>& files = {}) {
    return parse_shader("a.shader.glsl", text + std::string(empty_surface), [&](const std::string& path) {
        return files.contains(path) ? Result<std::string>(files.at(path)) : fail("there is no file '{}'", path);
    });
}

TEST(ShaderFile, DefaultsAreReadAsGlslWritesThem) {
    const Shader shader = ok(parse("uniform float a = -1.5e-1f; // uniform float no;\r"
                                   "/* uniform float no; */ uniform\tvec3 b=vec3( .5 );\n"
                                   "uniform sampler2D c;\r\n"
                                   "uniform vec4 d = vec4(1, +2., - 3, 4);\n"
                                   "uniform bool e = true;"));
    ASSERT_EQ(shader.parameters.size(), 5);
    EXPECT_EQ(shader.parameters[0].initial.x, -0.15F);
    EXPECT_EQ(shader.parameters[1].initial, glm::vec4(0.5, 0.5, 0.5, 0));
    EXPECT_EQ(shader.parameters[2].slot, 0);
    EXPECT_EQ(shader.parameters[3].slot, 2);
    EXPECT_EQ(shader.parameters[3].initial, glm::vec4(1, 2, -3, 4));
    EXPECT_EQ(shader.parameters[4].initial.x, 1);
    EXPECT_TRUE(shader.has_surface && !shader.has_vertex);
}

TEST(ShaderFile, WhatCannotBeAParameterIsRefusedAtItsLine) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"uniform mat4 m;", "cannot be of type 'mat4'"},
        {"uniform float a, b;", "a line of its own"},
        {"uniform float a[4];", "a line of its own"},
        {"uniform", "a line of its own"},
        {"uniform float a = 1,5;", "plain numbers"},
        {"uniform float a = 1 5;", "plain numbers"},
        {"uniform float a = 2 * 3;", "plain numbers"},
        {"uniform int a = 1.5;", "plain numbers"},
        {"uniform vec3 a = vec3(1, 2);", "plain numbers"},
        {"uniform vec3 a = vec3();", "plain numbers"},
        {"uniform sampler2D a = 1;", "takes no default"},
        {"layout(srgb) uniform vec3 a;", "only a sampler2D"},
        {"#version 450", "leave out #version"},
        {"#include <a>", "double quotes"},
        {"#include \"b.glsl\"", "no file 'b.glsl'"},
    };
    for (const auto& [line, words] : cases) {
        const std::string error = error_of(parse("\n" + line));
        EXPECT_TRUE(error.starts_with("a.shader.glsl:2: ") && error.contains(words)) << line << ": " << error;
    }
    EXPECT_TRUE(contains(error_of(parse("uniform int a;\nuniform int a;")), ":2: there is already"));
    EXPECT_TRUE(contains(error_of(parse_shader("a", "void main() {}", {})), "needs 'void surface"));
}

TEST(ShaderFile, ThereIsRoomForSixteenValues) {
    std::string text;
    for (int index = 0; index < 16; ++index) {
        text += fmt("uniform float p{};\n", index);
    }
    EXPECT_EQ(ok(parse(text)).parameters.size(), 16);
    EXPECT_TRUE(contains(error_of(parse(text + "uniform int more;")), ":17: a shader can have at most"));
}

TEST(ShaderFile, AnIncludeIsFoundFromItsIncluderAndCountsOnce) {
    const Shader shader = ok(parse("#include \"lib/b.glsl\"\n#include \"lib/c.glsl\"",
                                   {{"lib/b.glsl", "#include \"c.glsl\"\n#include \"../a.shader.glsl\""},
                                    {"lib/c.glsl", "#include \"b.glsl\"\nuniform float deep;"}}));
    EXPECT_EQ(shader.parameters.size(), 1);
}

TEST(ShaderFile, AMaterialsParametersMustFitTheirDeclarations) {
    const Shader shader =
        ok(parse("uniform float speed;\nuniform int count;\nuniform vec3 glow;\nuniform sampler2D bark;"));
    const auto check = [&](std::string_view json) {
        return check_parameters(shader, ok(decode<std::map<std::string, Value>>(ok(parse_json(json, "m")))));
    };
    EXPECT_EQ(ok(check(R"({"speed": 2, "glow": "#ff0000", "bark": "game:oak"})")).at("bark"), "game:oak");
    EXPECT_TRUE(contains(error_of(check(R"({"sped": 2})")), "did you mean 'speed'"));
    for (const char* wrong : {R"({"speed": "fast"})", R"({"speed": 1e300})", R"({"count": 1.5})", R"({"glow": [1, 2]})",
                              R"({"glow": [1, 2, "x"]})", R"({"bark": 3})"}) {
        EXPECT_TRUE(contains(error_of(check(wrong)), "m:1: ")) << wrong;
    }
}

} // namespace
} // namespace cairn
