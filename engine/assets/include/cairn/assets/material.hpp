#pragma once

#include <cairn/schema/codec.hpp>

#include <array>

namespace cairn {

enum class Shading { pbr, classic, unlit };

constexpr auto names_of(Shading /*tag*/) {
    return std::array{"pbr", "classic", "unlit"};
}

struct Material {
    Shading shading = Shading::pbr;
    Color color;
    AssetId texture;
    Vec2 uv_scale{1, 1};
    double metallic = 0;
    double roughness = 1;
    Color specular{0, 0, 0};
    double specular_power = 32;
    Color emissive{0, 0, 0};

    static const Record& schema();
};

} // namespace cairn
