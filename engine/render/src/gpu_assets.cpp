#include "gpu_assets.hpp"

#include "transfer.hpp"

#include <bit>

namespace cairn {
namespace {

Result<GpuMesh> upload(SDL_GPUDevice* device, const Mesh& mesh) {
    const auto vertices = std::as_bytes(std::span(mesh.vertices));
    const auto indices = std::as_bytes(std::span(mesh.indices));
    GpuMesh copy{.index_count = static_cast<std::uint32_t>(mesh.indices.size())};
    CAIRN_TRY(gpu::keep(copy.vertices, gpu::upload_buffer(device, SDL_GPU_BUFFERUSAGE_VERTEX, vertices)));
    CAIRN_TRY(gpu::keep(copy.indices, gpu::upload_buffer(device, SDL_GPU_BUFFERUSAGE_INDEX, indices)));
    return copy;
}

Result<gpu::Texture> upload(SDL_GPUDevice* device, const Image& image) {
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

template <class Map>
Result<const typename Map::mapped_type*> upload_once(SDL_GPUDevice* device, Map& copies, const auto& asset) {
    auto found = copies.find(asset);
    if (found == copies.end()) {
        auto copy = upload(device, *asset);
        CAIRN_TRY(copy);
        found = copies.emplace(asset, std::move(*copy)).first;
    }
    return &found->second;
}

} // namespace

Result<const GpuMesh*> GpuAssets::mesh(SDL_GPUDevice* device, const Asset<Mesh>& asset) {
    return upload_once(device, meshes_, asset);
}

Result<SDL_GPUTexture*> GpuAssets::color_texture(SDL_GPUDevice* device, const Asset<Image>& asset) {
    return upload_once(device, color_textures_, asset).transform([](const gpu::Texture* copy) { return copy->get(); });
}

void GpuAssets::release_unused() {
    const auto unused = [](const auto& entry) { return entry.first.expired(); };
    std::erase_if(meshes_, unused);
    std::erase_if(color_textures_, unused);
}

} // namespace cairn
