#include "gpu_assets.hpp"

#include "transfer.hpp"

#include <algorithm>
#include <bit>

namespace cairn {
namespace {

Result<gpu::Buffer> upload_vertices(SDL_GPUDevice* device, const Mesh& mesh) {
    return gpu::upload_buffer(device, SDL_GPU_BUFFERUSAGE_VERTEX, std::as_bytes(std::span(mesh.vertices)));
}

Result<gpu::Buffer> upload_indices(SDL_GPUDevice* device, const Mesh& mesh, bool mirrored) {
    std::vector<std::uint32_t> indices = mesh.indices;
    if (mirrored) {
        std::ranges::reverse(indices);
    }
    return gpu::upload_buffer(device, SDL_GPU_BUFFERUSAGE_INDEX, std::as_bytes(std::span(indices)));
}

Result<gpu::Texture> upload_color_texture(SDL_GPUDevice* device, const Image& image) {
    const gpu::TextureOptions options{
        .size = {image.width, image.height},
        .format = SDL_GPU_TEXTUREFORMAT_R8G8B8A8_UNORM_SRGB,
        // Mipmaps are made by drawing each level into the next.
        .usage = SDL_GPU_TEXTUREUSAGE_SAMPLER | SDL_GPU_TEXTUREUSAGE_COLOR_TARGET,
        .levels = static_cast<std::uint32_t>(std::bit_width<unsigned>(std::max(image.width, image.height))),
    };
    Result<gpu::Texture> texture = gpu::make_texture(device, options);
    CAIRN_TRY(texture);
    const gpu::Mipmaps mipmaps = options.levels > 1 ? gpu::Mipmaps::generate : gpu::Mipmaps::none;
    CAIRN_TRY(gpu::upload_texels(device, texture->get(), options.size, image.pixels, mipmaps));
    return texture;
}

} // namespace

Result<MeshBuffers> GpuAssets::mesh(SDL_GPUDevice* device, const Asset<Mesh>& asset, bool mirrored) {
    MeshCopy& copy = meshes_[asset];
    if (!copy.vertices) {
        CAIRN_TRY(gpu::keep(copy.vertices, upload_vertices(device, *asset)));
    }
    gpu::Buffer& indices = mirrored ? copy.mirrored_indices : copy.indices;
    if (!indices) {
        CAIRN_TRY(gpu::keep(indices, upload_indices(device, *asset, mirrored)));
    }
    return MeshBuffers{copy.vertices.get(), indices.get(), static_cast<std::uint32_t>(asset->indices.size())};
}

Result<SDL_GPUTexture*> GpuAssets::color_texture(SDL_GPUDevice* device, const Asset<Image>& asset) {
    gpu::Texture& copy = color_textures_[asset];
    if (!copy) {
        CAIRN_TRY(gpu::keep(copy, upload_color_texture(device, *asset)));
    }
    return copy.get();
}

void GpuAssets::release_unused() {
    const auto unused = [](const auto& entry) { return entry.first.expired(); };
    std::erase_if(meshes_, unused);
    std::erase_if(color_textures_, unused);
}

} // namespace cairn
