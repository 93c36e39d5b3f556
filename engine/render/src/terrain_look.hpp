#pragma once

#include "screen_pass.hpp"
#include "terrain_uniforms.hpp"
#include "workshop.hpp"

namespace cairn {

/// Fills in the layers, the noise and the sea's colour for a camera at `eye`, and gives the features that they need:
/// first the terrain's own, and then the mesh shaders'.
std::pair<Features, Features> describe_cover(const Terrain& terrain, const Ground& ground, const Vec3& eye,
                                             SurfaceUniforms& uniforms);

/// It repeats. Red and green are the slope of blue, and alpha is another value.
Result<gpu::Texture> make_terrain_noise(SDL_GPUDevice* device);

/// The colours or the normal maps of a terrain's layers, stretched to one size in an array.
class LayerImages {
public:
    static SDL_GPUTextureFormat format_for(Reading reading);

    /// Outside any pass. `copy` stretches an image over a texture of that format.
    Status update(Workshop& shop, SDL_GPUCommandBuffer* commands, const ScreenPass& copy, const Terrain& terrain,
                  Reading reading);

    /// Null if no layer has one.
    SDL_GPUTexture* texture() const { return texture_.get(); }

private:
    gpu::Texture texture_;
    /// For each layer, zero if it has no image.
    std::vector<std::uint64_t> versions_;
};

} // namespace cairn
