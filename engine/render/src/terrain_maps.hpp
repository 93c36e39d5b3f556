#pragma once

#include "terrain_uniforms.hpp"
#include "transfer.hpp"

namespace cairn {

/// A terrain's slopes and heights for each pixel, so that its lighting does not depend on how coarse its triangles are.
///
/// The overview has all of it, with mipmaps, at no more than 2049 texels a side. For each finer level that leaves out,
/// a view has a window that wraps round as the camera moves (Tanner et al., "The Clipmap", 1998).
class TerrainMaps {
public:
    /// All that the texels depend on, beside the relief.
    struct Basis {
        Vec3 step{0};
        /// Heights are stored from it, as half floats: that keeps them precise at the shore.
        float datum = 0;
        /// Whether a plain at exactly 0 is sea of unknown depth, as it is in most elevation files.
        bool has_flat_sea = false;

        bool operator==(const Basis&) const = default;
    };

    /// Brings the overview and one view's windows up to date, and fills in what the shaders must know of them. `eye` is
    /// in grid space.
    Status update(SDL_GPUDevice* device, const Relief& relief, const Basis& basis, std::size_t view, const Vec3& eye,
                  SurfaceUniforms& uniforms);
    /// Has them worked out anew at the next update.
    void forget(const GridRect& samples);

    const Basis& basis() const { return basis_; }
    SDL_GPUTexture* overview() const { return overview_.get(); }
    /// Null if the overview has every sample.
    SDL_GPUTexture* windows(std::size_t view) const { return views_[view].texture.get(); }

private:
    struct Windows {
        gpu::Texture texture;
        /// For each level, which of its texels are there.
        std::array<GridRect, terrain_feature::most_windows> held;
        std::vector<GridRect> stale;
    };

    Status update_overview(SDL_GPUDevice* device, const Relief& relief, int window_count);

    Basis basis_;
    gpu::Texture overview_;
    std::vector<GridRect> stale_;
    std::vector<Windows> views_;
};

} // namespace cairn
