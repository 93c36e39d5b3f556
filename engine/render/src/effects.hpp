#pragma once

#include "scene.hpp"
#include "screen_pass.hpp"
#include "workshop.hpp"

namespace cairn {

/// The passes that work on a whole picture: ambient occlusion, bloom and tone mapping.
class Effects {
public:
    explicit Effects(Workshop& shop) : shop_(shop) {}

    Status create();

    /// From the scene's depth at `size`, a texture of that size: how much each pixel sees, and its depth in metres.
    Result<SDL_GPUTexture*> occlusion(SDL_GPUCommandBuffer* commands, const Scene& scene, SDL_GPUTexture* depth,
                                      glm::ivec2 size);

    /// From the scene's light to its camera's target if it has one, and else to the picture.
    Status finish(SDL_GPUCommandBuffer* commands, const Scene& scene, SDL_GPUTexture* light,
                  const ScreenPass::Target& target);

private:
    /// The light as a lens scatters it, at half the size.
    Result<SDL_GPUTexture*> scatter(SDL_GPUCommandBuffer* commands, SDL_GPUTexture* light, glm::ivec2 size);

    Workshop& shop_;
    ScreenPass occlusion_;
    ScreenPass occlusion_blur_;
    ScreenPass bloom_down_;
    ScreenPass bloom_up_;
    ScreenPass finish_picture_;
    ScreenPass finish_target_;
};

/// Rounded up.
inline glm::ivec2 half_of(glm::ivec2 size) {
    return (size + 1) / 2;
}

} // namespace cairn
