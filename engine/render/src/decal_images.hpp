#pragma once

#include "lights.hpp"
#include "screen_pass.hpp"
#include "workshop.hpp"

namespace cairn {

/// The decals' pictures as the layers of one texture, so that any surface can read any of them.
class DecalImages {
public:
    explicit DecalImages(Workshop& shop) : shop_(shop) {}

    Status create();

    /// Outside any pass. Gives each decal its layer, and copies the pictures that are not there yet.
    Status update(SDL_GPUCommandBuffer* commands, Lighting& lighting);

    /// Drops the texture.
    void forget();

    /// Null if no decal has had a picture.
    SDL_GPUTexture* texture() const { return texture_.get(); }

private:
    Workshop& shop_;
    ScreenPass copy_;
    gpu::Texture texture_;
    /// Of the copy that each layer holds. Zero for none.
    std::vector<std::uint64_t> versions_;
};

} // namespace cairn
