#pragma once

#include "gpu.hpp"

#include <cairn/assets/library.hpp>

#include <map>

namespace cairn {

struct MeshBuffers {
    SDL_GPUBuffer* vertices = nullptr;
    SDL_GPUBuffer* indices = nullptr;
    std::uint32_t index_count = 0;
};

/// The GPU's copies of assets. Each is made on first use, and does not keep its asset alive.
class GpuAssets {
public:
    /// The mesh must have a triangle. With `mirrored` its triangles wind the other way, which spares every shader a
    /// second pipeline.
    Result<MeshBuffers> mesh(SDL_GPUDevice* device, const Asset<Mesh>& asset, bool mirrored);
    /// Read as sRGB, with mipmaps.
    Result<SDL_GPUTexture*> color_texture(SDL_GPUDevice* device, const Asset<Image>& asset);

    /// Frees the copies of assets whose last user is gone.
    void release_unused();
    std::size_t count() const { return meshes_.size() + color_textures_.size(); }

private:
    /// By owner, not by address, which a new asset may take over from a dead one.
    template <class Source, class Copy>
    using Copies = std::map<std::weak_ptr<const Source>, Copy, std::owner_less<>>;

    /// Each is null until it is needed.
    struct MeshCopy {
        gpu::Buffer vertices;
        gpu::Buffer indices;
        gpu::Buffer mirrored_indices;
    };

    Copies<Mesh, MeshCopy> meshes_;
    Copies<Image, gpu::Texture> color_textures_;
};

} // namespace cairn
