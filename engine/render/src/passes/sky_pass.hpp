#pragma once

#include "gpu/fullscreen_pass.hpp"
#include "gpu/render_context.hpp"
#include "scene/lights.hpp"

namespace cairn {

/// `Daylight` in glsl/daylight.glsl, in std140 layout.
struct SkyColors {
    glm::vec4 zenith{0};
    glm::vec4 horizon{0};
    glm::vec4 ground{0};
    glm::vec4 glow{0};
    glm::vec4 to_sun{0};
    glm::vec4 disc{0};

    bool operator==(const SkyColors&) const = default;
};

/// Owns the sky's cube maps, and draws the background.
class SkyPass {
public:
    explicit SkyPass(RenderContext& context) : context_(context) {}

    Status create();

    /// Redraws the cube maps if the sky has changed. Call it outside any pass.
    Status update(SDL_GPUCommandBuffer* commands, const Lighting& lighting);

    /// Frees the cube maps.
    void reset();

    /// The prefiltered cube map, in which each mip level is for a higher roughness. Null with no sky.
    SDL_GPUTexture* filtered() const { return filtered_.texture.get(); }
    /// The mip level for roughness 1, which is also the diffuse light.
    int last_level() const { return filtered_.levels - 1; }

    /// Call it after the opaque models. `inline_tonemap` is whether the pass draws straight into the picture.
    void draw_background(const gpu::PassEncoder& encoder, const Lighting& lighting, bool inline_tonemap) const;

private:
    struct Cube {
        gpu::Texture texture;
        int side = 0;
        int levels = 0;
    };

    /// The inputs that the cube maps were drawn from.
    struct CacheKey {
        SkyColors colors;
        std::uint64_t image_version = 0;

        bool operator==(const CacheKey&) const = default;
    };

    Status resize(Cube& cube, int side, int smallest_side) const;
    void capture(SDL_GPUCommandBuffer* commands, const Image* image, SDL_GPUTexture* gpu_texture) const;
    void filter(SDL_GPUCommandBuffer* commands, bool is_smooth) const;

    RenderContext& context_;
    FullscreenPass capture_;
    FullscreenPass filter_;
    /// For the HDR target, and for the picture.
    std::array<FullscreenPass, 2> background_passes_;
    Cube unfiltered_;
    Cube filtered_;
    CacheKey cache_key_;
};

} // namespace cairn
