#pragma once

#include <cairn/assets/types/model.hpp>

namespace cairn {

/// A set of the bits in glsl/feature_bits.glsl.
using Features = std::uint32_t;

namespace feature {
// NOLINTNEXTLINE(readability-identifier-naming): GLSL's name.
using uint = Features;
#include "glsl/feature_bits.glsl"
} // namespace feature

constexpr Features only_if(bool condition, Features features) {
    return condition ? features : 0;
}

inline glm::vec3 rgb_of(const Color& color) {
    return {color.r, color.g, color.b};
}

inline glm::vec4 rgba_of(const Color& color) {
    return {color.r, color.g, color.b, color.a};
}

/// `MaterialUniforms` in glsl/material_uniforms.glsl, in std140 layout.
struct MaterialUniforms {
    Features features = 0;
    float alpha_cutoff = 0;
    float normal_strength = 0;
    float occlusion_strength = 0;
    float height_scale = 0;
    std::array<float, 3> padding{};
    std::array<glm::vec4, 2 * feature::map_count> map_rows{};
    std::array<glm::vec4, Shader::max_values> parameters{};
};

struct Sampling {
    Wrap wrap_u = Wrap::repeat;
    Wrap wrap_v = Wrap::repeat;
    Filter filter = Filter::linear;

    auto operator<=>(const Sampling&) const = default;
};

/// The part of a material that all models in one draw must share. The rest is in each `Instance`. Like everything that
/// the renderer stores between frames, it does not retain assets, because a game could observe that.
struct DrawMaterial {
    struct Map {
        std::weak_ptr<const Image> image;
        bool srgb = false;
        Sampling sampling;
    };

    /// Its `parameters` are not filled in, because their slots depend on the version of the shader that last compiled.
    MaterialUniforms uniforms;
    std::array<Map, feature::map_count> maps;
    std::weak_ptr<const Shader> shader;
    std::map<std::string, Value> parameters;
    std::map<std::string, std::weak_ptr<const Image>> shader_images;
    /// The same for materials that can share a draw.
    std::uint64_t hash = 0;
};

DrawMaterial make_draw_material(const LoadedMaterial& loaded);

/// Whether the material needs more than Lambertian shading.
bool is_glossy(const Material& material);

Features features_of(const Mesh& mesh);

} // namespace cairn
