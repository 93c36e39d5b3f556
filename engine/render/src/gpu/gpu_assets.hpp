#pragma once

#include "resources.hpp"
#include "scene/draw_material.hpp"

#include <map>

namespace cairn {

/// The optional attributes of a mesh, as laid out in its second vertex buffer.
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
    /// 32-bit indices: the full mesh's, and then each LOD's.
    SDL_GPUBuffer* indices = nullptr;
    /// Null if the mesh has neither skin weights nor morph targets.
    SDL_GPUBuffer* deformation = nullptr;
};

/// How an image is uploaded: as linear data, as sRGB colours, or as a cube map of sRGB colours.
enum class TextureKind : std::uint8_t { linear, srgb, srgb_cube };

struct GpuTexture {
    SDL_GPUTexture* texture = nullptr;
    /// Unique to these contents, across all textures.
    std::uint64_t version = 0;
};

/// The GPU's copies of assets. Each is uploaded on first use and when its asset's revision changes, and does not retain
/// the asset.
class GpuAssets {
public:
    /// The format of a camera's render target.
    static constexpr SDL_GPUTextureFormat target_format = SDL_GPU_TEXTUREFORMAT_R8G8B8A8_UNORM_SRGB;

    explicit GpuAssets(SDL_GPUDevice* device) : device_(device) {}

    /// The mesh must have at least one index. With `mirrored` its triangles wind the other way, which saves a second
    /// pipeline for every shader.
    Result<MeshBuffers> mesh(const Asset<Mesh>& asset, bool mirrored);
    /// The texture has mipmaps, unless the image is compressed and has none. A cube map that is not requested as
    /// `srgb_cube` gives its first face.
    Result<GpuTexture> texture(const Asset<Image>& asset, TextureKind texture_kind);
    /// Returns a render target, which from then on is also the image's `srgb` texture.
    Result<SDL_GPUTexture*> target(const Asset<Image>& asset);

    /// Frees the copies of assets that no longer exist.
    void release_unused();
    std::size_t count() const { return meshes_.size() + textures_.size(); }

private:
    // Copies are found by address, because the meshes of a file share one owner. When `source` has expired, another
    // asset may have the same address.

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

        bool is_current_for(const Image& image) const { return !source.expired() && revision == image.revision; }
    };

    SDL_GPUDevice* device_;
    std::map<const Mesh*, MeshEntry> meshes_;
    std::map<std::pair<const Image*, TextureKind>, TextureEntry> textures_;
    std::uint64_t last_version_ = 0;
};

} // namespace cairn
