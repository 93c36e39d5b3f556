#pragma once

#include <cairn/visuals/quality.hpp>

#include <cstddef>

namespace cairn {

/// What a `Quality` buys. docs/rendering.md has the same table.
struct Preset {
    bool antialiasing = false;
    int anisotropy = 1;
    /// Texels along the side of each of the sun's cascades, and of the atlas that all lamps share.
    int cascade_side = 0;
    int lamp_atlas_side = 0;
    bool wide_shadow_filter = false;
    /// The most texels along a face of a sky that is made from an image, as it is seen and as it is reflected.
    int sky_side = 0;
    int reflection_side = 0;
    int decal_side = 0;
    /// The most steps that a ray takes through a height map.
    int relief_steps = 0;
    int occlusion_taps = 0;
    /// How many pixels a simpler mesh may stray from the full one.
    float lod_error = 0;
};

/// Not for `automatic`.
constexpr Preset preset_of(Quality quality) {
    constexpr std::array<Preset, 3> presets{{
        {false, 1, 1024, 2048, false, 512, 128, 256, 16, 8, 1},
        {true, 4, 1536, 3072, true, 1024, 128, 512, 32, 12, 1},
        {true, 16, 2048, 4096, true, 1024, 256, 1024, 64, 20, 0.5},
    }};
    return presets.at(static_cast<std::size_t>(quality) - static_cast<std::size_t>(Quality::low));
}

} // namespace cairn
