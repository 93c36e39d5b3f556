#pragma once

#include "gpu/fullscreen_pass.hpp"
#include "gpu/render_context.hpp"
#include "scene/scene.hpp"

namespace cairn {

/// The full-screen effects: ambient occlusion, bloom and tone mapping.
class PostEffects {
public:
    explicit PostEffects(RenderContext& context) : context_(context) {}

    Status create();

    /// Computes ambient occlusion from a depth texture of `size`. The result, of that size too, holds each pixel's
    /// visibility and its depth in metres.
    Result<SDL_GPUTexture*> occlusion(SDL_GPUCommandBuffer* commands, const Scene& scene, SDL_GPUTexture* depth,
                                      glm::ivec2 size);

    /// Adds bloom and tone maps `hdr_color` into `target`, which is the camera's render target or the picture.
    Status tone_map(SDL_GPUCommandBuffer* commands, const Scene& scene, SDL_GPUTexture* hdr_color,
                    const FullscreenPass::Target& target);

private:
    /// Returns the blurred light, at half resolution.
    Result<SDL_GPUTexture*> blur_for_bloom(SDL_GPUCommandBuffer* commands, SDL_GPUTexture* hdr_color, glm::ivec2 size);

    RenderContext& context_;
    FullscreenPass occlusion_;
    FullscreenPass occlusion_blur_;
    FullscreenPass bloom_down_;
    FullscreenPass bloom_up_;
    FullscreenPass tonemap_to_picture_;
    FullscreenPass tonemap_to_target_;
};

/// Rounded up.
inline glm::ivec2 half_resolution(glm::ivec2 size) {
    return (size + 1) / 2;
}

} // namespace cairn
