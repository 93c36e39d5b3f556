#include "decal_images.hpp"

#include <bit>

namespace cairn {
namespace {

constexpr SDL_GPUTextureFormat layer_format = SDL_GPU_TEXTUREFORMAT_R8G8B8A8_UNORM_SRGB;
/// The least that Vulkan allows a device to offer.
constexpr std::size_t most_layers = 256;

} // namespace

Status DecalImages::create() {
    return copy_.create(shop_.device, {"decal_copy.frag", {.samplers = 1}, layer_format});
}

void DecalImages::forget() {
    texture_.reset();
    versions_.clear();
}

Status DecalImages::update(SDL_GPUCommandBuffer* commands, Lighting& lighting) {
    if ((lighting.features & feature::with_decals) == 0) {
        forget();
        return {};
    }
    std::vector<TextureCopy> copies;
    std::map<std::uint64_t, SDL_GPUTexture*> wanted;
    for (const Asset<Image>* image : lighting.decal_images) {
        Result<TextureCopy> copy = *image ? shop_.assets.texture(*image, Reading::colors) : TextureCopy();
        CAIRN_TRY(copy);
        copies.push_back(*copy);
        if (*image) {
            wanted.emplace(copy->version, copy->texture);
        }
    }
    if (wanted.size() > most_layers) {
        return fail("decals with {} different textures are in view, but the most is {}", wanted.size(), most_layers);
    }
    if (wanted.size() > versions_.size()) {
        const glm::ivec2 size(shop_.preset.decal_side);
        const gpu::TextureOptions options{.size = size,
                                          .format = layer_format,
                                          .usage = gpu::drawn_and_read,
                                          .levels = gpu::level_count(size),
                                          .type = SDL_GPU_TEXTURETYPE_2D_ARRAY,
                                          .layers = std::bit_ceil(std::max<std::uint32_t>(wanted.size(), 2))};
        CAIRN_TRY(gpu::keep(texture_, gpu::make_texture(shop_.device, options)));
        versions_.assign(options.layers, 0);
    }

    for (const auto& [version, source] : wanted) {
        if (std::ranges::contains(versions_, version)) {
            continue;
        }
        // An empty layer if there is one, else that of the oldest picture that is not in view.
        const auto layer = std::ranges::min_element(
            versions_, {}, [&](std::uint64_t held) { return std::pair(wanted.contains(held), held); });
        *layer = version;
        for (std::uint32_t level = 0; level < gpu::level_count(glm::ivec2(shop_.preset.decal_side)); ++level) {
            copy_.run(commands, {texture(), level, static_cast<std::uint32_t>(layer - versions_.begin())},
                      {shop_.flat(source)});
        }
    }
    for (std::size_t index = 0; index < copies.size(); ++index) {
        if (copies[index].texture != nullptr) {
            const auto layer = std::ranges::find(versions_, copies[index].version);
            lighting.decals[index].layer = static_cast<float>(layer - versions_.begin());
        }
    }
    return {};
}

} // namespace cairn
