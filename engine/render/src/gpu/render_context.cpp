#include "render_context.hpp"

#include "picture.hpp"
#include "transfer.hpp"

namespace cairn {
namespace {

constexpr auto clamped = SDL_GPU_SAMPLERADDRESSMODE_CLAMP_TO_EDGE;

SceneFormat choose_format(SDL_GPUDevice* device, bool antialiasing) {
    SceneFormat format;
    // SDL guarantees one of these two formats.
    if (!SDL_GPUTextureSupportsFormat(device, format.depth, SDL_GPU_TEXTURETYPE_2D, gpu::sampled_depth_target)) {
        format.depth = SDL_GPU_TEXTUREFORMAT_D24_UNORM;
    }
    if (antialiasing && SDL_GPUTextureSupportsSampleCount(device, SceneFormat::hdr_color, SDL_GPU_SAMPLECOUNT_4) &&
        SDL_GPUTextureSupportsSampleCount(device, format.depth, SDL_GPU_SAMPLECOUNT_4)) {
        format.samples = SDL_GPU_SAMPLECOUNT_4;
    }
    return format;
}

SDL_GPUSamplerCreateInfo sampler_info(const Sampling& sampling, int anisotropy) {
    // In the order of `Wrap`.
    constexpr std::array modes{SDL_GPU_SAMPLERADDRESSMODE_REPEAT, clamped, SDL_GPU_SAMPLERADDRESSMODE_MIRRORED_REPEAT};
    const bool linear = sampling.filter == Filter::linear;
    return {
        .min_filter = linear ? SDL_GPU_FILTER_LINEAR : SDL_GPU_FILTER_NEAREST,
        .mag_filter = linear ? SDL_GPU_FILTER_LINEAR : SDL_GPU_FILTER_NEAREST,
        .mipmap_mode = SDL_GPU_SAMPLERMIPMAPMODE_LINEAR,
        .address_mode_u = modes.at(static_cast<std::size_t>(sampling.wrap_u)),
        .address_mode_v = modes.at(static_cast<std::size_t>(sampling.wrap_v)),
        .max_anisotropy = static_cast<float>(anisotropy),
        .max_lod = 1000,
        .enable_anisotropy = linear && anisotropy > 1,
    };
}

} // namespace

RenderContext::RenderContext(SDL_GPUDevice* gpu_device, const QualityPreset& chosen)
    : device(gpu_device), preset(chosen), format(choose_format(gpu_device, chosen.antialiasing)) {}

Result<std::unique_ptr<RenderContext>> RenderContext::create(SDL_GPUDevice* device, const QualityPreset& preset) {
    std::unique_ptr<RenderContext> context(new RenderContext(device, preset));
    CAIRN_TRY(context->make_samplers());
    CAIRN_TRY(context->make_placeholders());
    return context;
}

Status RenderContext::make_samplers() {
    constexpr std::array wraps{Wrap::repeat, Wrap::clamp, Wrap::mirror};
    for (const Wrap wrap_u : wraps) {
        for (const Wrap wrap_v : wraps) {
            for (const Filter filter : {Filter::linear, Filter::nearest}) {
                const Sampling sampling{wrap_u, wrap_v, filter};
                CAIRN_TRY(gpu::assign(map_samplers_[sampling],
                                      gpu::make_sampler(device, sampler_info(sampling, preset.anisotropy))));
            }
        }
    }
    SDL_GPUSamplerCreateInfo info = sampler_info({Wrap::clamp, Wrap::clamp}, 1);
    CAIRN_TRY(gpu::assign(trilinear_sampler_, gpu::make_sampler(device, info)));
    info.mipmap_mode = SDL_GPU_SAMPLERMIPMAPMODE_NEAREST;
    info.max_lod = 0;
    info.compare_op = SDL_GPU_COMPAREOP_GREATER_OR_EQUAL;
    info.enable_compare = true;
    CAIRN_TRY(gpu::assign(shadow_sampler_, gpu::make_sampler(device, info)));
    return gpu::assign(nearest_sampler_, gpu::make_sampler(device, {}));
}

Status RenderContext::make_placeholders() {
    gpu::TextureOptions options{.format = SDL_GPU_TEXTUREFORMAT_R8G8B8A8_UNORM};
    CAIRN_TRY(gpu::assign(placeholder_2d_, gpu::make_texture(device, options)));
    options.layers = 6;
    options.type = SDL_GPU_TEXTURETYPE_CUBE;
    CAIRN_TRY(gpu::assign(placeholder_cube_, gpu::make_texture(device, options)));
    options.type = SDL_GPU_TEXTURETYPE_2D_ARRAY;
    CAIRN_TRY(gpu::assign(placeholder_array_, gpu::make_texture(device, options)));
    CAIRN_TRY(gpu::assign(placeholder_depth_, gpu::make_texture(device, {.format = SceneFormat::sun_depth})));
    constexpr std::array<std::uint8_t, 4> white{255, 255, 255, 255};
    return gpu::upload_texels(device, placeholder_2d_.get(), std::array{gpu::TexelRegion{{1, 1}, white}},
                              gpu::Mipmaps::none);
}

void RenderContext::begin_frame() {
    // Long enough that the shadow atlas survives while a light is briefly out of view.
    const int max_idle_frames = 600;
    counts = {};
    assets.release_unused();
    for (auto& [key, pooled] : texture_pool_) {
        ++pooled.idle_frames;
    }
    std::erase_if(texture_pool_, [&](const auto& entry) { return entry.second.idle_frames > max_idle_frames; });
}

Result<SDL_GPUTexture*> RenderContext::acquire_texture(TextureRole role, const gpu::TextureOptions& options) {
    const std::tuple key(role, options.size.x, options.size.y);
    if (!texture_pool_.contains(key)) {
        // While a window is being resized, the old sizes must not pile up.
        std::erase_if(texture_pool_, [&](const auto& entry) {
            return std::get<TextureRole>(entry.first) == role && entry.second.idle_frames > 1;
        });
        Result<gpu::Texture> texture = gpu::make_texture(device, options);
        CAIRN_TRY(texture);
        texture_pool_[key].texture = std::move(*texture);
    }
    PooledTexture& pooled = texture_pool_[key];
    pooled.idle_frames = 0;
    return pooled.texture.get();
}

} // namespace cairn
