#include "decal_textures.hpp"

#include <bit>

namespace cairn {
namespace {

constexpr SDL_GPUTextureFormat layer_format = SDL_GPU_TEXTUREFORMAT_R8G8B8A8_UNORM_SRGB;
/// The number of array layers that Vulkan guarantees.
constexpr std::size_t max_layers = 256;

} // namespace

Status DecalTextures::create() {
    return copy_pass_.create(context_.device, {"decal_copy.frag", {.samplers = 1}, layer_format});
}

void DecalTextures::reset() {
    texture_.reset();
    versions_.clear();
}

Status DecalTextures::update(SDL_GPUCommandBuffer* commands, Lighting& lighting) {
    if ((lighting.features & feature::with_decals) == 0) {
        reset();
        return {};
    }
    std::vector<GpuTexture> textures;
    std::map<std::uint64_t, SDL_GPUTexture*> visible;
    for (const Asset<Image>* image : lighting.decal_images) {
        Result<GpuTexture> gpu_texture = *image ? context_.assets.texture(*image, TextureKind::srgb) : GpuTexture();
        CAIRN_TRY(gpu_texture);
        textures.push_back(*gpu_texture);
        if (*image) {
            visible.emplace(gpu_texture->version, gpu_texture->texture);
        }
    }
    if (visible.size() > max_layers) {
        return fail("decals with {} different textures are in view, but the most is {}", visible.size(), max_layers);
    }
    if (visible.size() > versions_.size()) {
        const glm::ivec2 size(context_.preset.decal_side);
        const gpu::TextureOptions options{.size = size,
                                          .format = layer_format,
                                          .usage = gpu::sampled_color_target,
                                          .levels = gpu::mip_level_count(size),
                                          .type = SDL_GPU_TEXTURETYPE_2D_ARRAY,
                                          .layers = std::bit_ceil(std::max<std::uint32_t>(visible.size(), 2))};
        CAIRN_TRY(gpu::assign(texture_, gpu::make_texture(context_.device, options)));
        versions_.assign(options.layers, 0);
    }

    for (const auto& [version, source] : visible) {
        if (std::ranges::contains(versions_, version)) {
            continue;
        }
        // Takes an empty layer if there is one, else that of the oldest image that is not in view.
        const auto layer = std::ranges::min_element(versions_, {}, [&](std::uint64_t layer_version) {
            return std::pair(visible.contains(layer_version), layer_version);
        });
        *layer = version;
        for (std::uint32_t level = 0; level < gpu::mip_level_count(glm::ivec2(context_.preset.decal_side)); ++level) {
            copy_pass_.run(commands, {texture(), level, static_cast<std::uint32_t>(layer - versions_.begin())},
                           {context_.binding_2d(source)});
        }
    }
    for (std::size_t index = 0; index < textures.size(); ++index) {
        if (textures[index].texture != nullptr) {
            const auto layer = std::ranges::find(versions_, textures[index].version);
            lighting.decals[index].layer = static_cast<float>(layer - versions_.begin());
        }
    }
    return {};
}

} // namespace cairn
