#pragma once

#include "gpu/fullscreen_pass.hpp"
#include "gpu/render_context.hpp"
#include "scene/lights.hpp"

namespace cairn {

/// The decals' images as the layers of one texture array, so that any surface can sample any of them.
class DecalTextures {
public:
    explicit DecalTextures(RenderContext& context) : context_(context) {}

    Status create();

    /// Assigns each decal its layer, and copies the images that are not in the array yet. Call it outside any pass.
    Status update(SDL_GPUCommandBuffer* commands, Lighting& lighting);

    /// Frees the texture.
    void reset();

    /// Null if no decal has had an image.
    SDL_GPUTexture* texture() const { return texture_.get(); }

private:
    RenderContext& context_;
    FullscreenPass copy_pass_;
    gpu::Texture texture_;
    /// For each layer, the `GpuTexture::version` that it holds, or zero.
    std::vector<std::uint64_t> versions_;
};

} // namespace cairn
