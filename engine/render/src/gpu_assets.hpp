#pragma once

#include "gpu.hpp"
#include "look.hpp"

#include <map>

namespace cairn {

/// What a mesh may have beyond `Vertex`, as its second vertex buffer holds it.
struct VertexExtras {
    /// From -1 to 1.
    glm::i16vec4 tangent{0};
    glm::vec2 second_uv{0};
    /// Half floats.
    glm::u16vec4 color{0};
};

struct MeshBuffers {
    SDL_GPUBuffer* vertices = nullptr;
    SDL_GPUBuffer* extras = nullptr;
    /// Of 32 bits each: the full mesh's, and then each LOD's.
    SDL_GPUBuffer* indices = nullptr;
    /// Null if it has neither weights nor morphs.
    SDL_GPUBuffer* deformation = nullptr;
};

/// How an image is to be read.
enum class Reading : std::uint8_t { numbers, colors, cube_of_colors };

struct TextureCopy {
    SDL_GPUTexture* texture = nullptr;
    /// No other contents have had it.
    std::uint64_t version = 0;
};

/// The GPU's copies of assets. Each is made on first use, follows its asset's revision, and does not keep it alive.
class GpuAssets {
public:
    /// What a camera's target holds.
    static constexpr SDL_GPUTextureFormat target_format = SDL_GPU_TEXTUREFORMAT_R8G8B8A8_UNORM_SRGB;

    explicit GpuAssets(SDL_GPUDevice* device) : device_(device) {}

    /// The mesh must have an index. With `mirrored` its triangles wind the other way, which spares every shader a
    /// second pipeline.
    Result<MeshBuffers> mesh(const Asset<Mesh>& asset, bool mirrored);
    /// With mipmaps, unless it is compressed and came with none. Of a cube map that is not read as one, the first face.
    Result<TextureCopy> texture(const Asset<Image>& asset, Reading reading);
    /// What the image is from now on when it is read as colours, to be drawn into.
    Result<SDL_GPUTexture*> target(const Asset<Image>& asset);

    /// Frees the copies of assets whose last user is gone.
    void release_unused();
    std::size_t count() const { return meshes_.size() + textures_.size(); }

private:
    // Copies are found by address, since the meshes of a file share one owner. `source` tells when the asset is gone,
    // and another may have its address.

    struct MeshEntry {
        std::weak_ptr<const Mesh> source;
        gpu::Buffer vertices;
        gpu::Buffer extras;
        gpu::Buffer deformation;
        /// Each is null until it is needed.
        gpu::Buffer indices;
        gpu::Buffer mirrored_indices;
    };

    struct TextureEntry {
        std::weak_ptr<const Image> source;
        std::uint32_t revision = 0;
        gpu::Texture texture;
        std::uint64_t version = 0;
        bool is_target = false;

        bool is_of(const Image& image) const { return !source.expired() && revision == image.revision; }
    };

    SDL_GPUDevice* device_;
    std::map<const Mesh*, MeshEntry> meshes_;
    std::map<std::pair<const Image*, Reading>, TextureEntry> textures_;
    std::uint64_t last_version_ = 0;
};

} // namespace cairn
