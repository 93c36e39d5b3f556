#include "post_effects.hpp"

#include "gpu/picture.hpp"

#include <utility>

namespace cairn {
namespace {

constexpr SDL_GPUTextureFormat occlusion_format = SDL_GPU_TEXTUREFORMAT_R16G16_FLOAT;
/// Bloom downsamples until the height is at most this many pixels, so that it looks the same at any resolution.
constexpr int min_bloom_height = 12;

struct OcclusionUniforms {
    glm::vec2 base;
    glm::vec2 slope;
    float near;
    float far;
    float radius;
    float strength;
    std::int32_t taps;
};

struct TonemapUniforms {
    glm::vec3 background;
    std::int32_t tonemap;
    float bloom;
    std::uint32_t encode;
};

} // namespace

Status PostEffects::create() {
    SDL_GPUDevice* device = context_.device;
    constexpr gpu::ShaderSlots one_texture{.samplers = 1};
    constexpr gpu::ShaderSlots tonemap_slots{.samplers = 2, .uniform_buffers = 1};
    CAIRN_TRY(occlusion_.create(device, {"occlusion.frag", {.samplers = 1, .uniform_buffers = 1}, occlusion_format}));
    CAIRN_TRY(occlusion_blur_.create(device, {"occlusion_blur.frag", one_texture, occlusion_format}));
    CAIRN_TRY(bloom_down_.create(device, {"bloom_down.frag", one_texture, SceneFormat::hdr_color}));
    CAIRN_TRY(
        bloom_up_.create(device, {"bloom_up.frag", one_texture, SceneFormat::hdr_color, gpu::premultiplied_blend}));
    CAIRN_TRY(tonemap_to_picture_.create(device, {"tonemap.frag", tonemap_slots, Picture::format}));
    return tonemap_to_target_.create(device, {"tonemap.frag", tonemap_slots, GpuAssets::target_format});
}

Result<SDL_GPUTexture*> PostEffects::occlusion(SDL_GPUCommandBuffer* commands, const Scene& scene,
                                               SDL_GPUTexture* depth, glm::ivec2 size) {
    const gpu::TextureOptions options{size, occlusion_format, gpu::sampled_color_target};
    Result<SDL_GPUTexture*> noisy = context_.acquire_texture(TextureRole::noisy_occlusion, options);
    CAIRN_TRY(noisy);
    Result<SDL_GPUTexture*> smooth = context_.acquire_texture(TextureRole::occlusion, options);
    CAIRN_TRY(smooth);

    const Environment& environment = *scene.lighting.environment;
    const OcclusionUniforms uniforms{
        .base = scene.frustum.base,
        .slope = scene.frustum.slope,
        .near = static_cast<float>(scene.frustum.near),
        .far = static_cast<float>(scene.frustum.far),
        .radius = static_cast<float>(environment.ambient_occlusion_radius),
        .strength = static_cast<float>(environment.ambient_occlusion),
        .taps = context_.preset.occlusion_taps,
    };
    gpu::push_fragment_uniforms(commands, 0, uniforms);
    occlusion_.run(commands, {*noisy}, {context_.binding_unfiltered(depth)});
    occlusion_blur_.run(commands, {*smooth}, {context_.binding_unfiltered(*noisy)});
    return smooth;
}

Result<SDL_GPUTexture*> PostEffects::blur_for_bloom(SDL_GPUCommandBuffer* commands, SDL_GPUTexture* hdr_color,
                                                    glm::ivec2 size) {
    std::vector<SDL_GPUTexture*> chain{hdr_color};
    do {
        size = half_resolution(size);
        Result<SDL_GPUTexture*> smaller =
            context_.acquire_texture(TextureRole::bloom, {size, SceneFormat::hdr_color, gpu::sampled_color_target});
        CAIRN_TRY(smaller);
        bloom_down_.run(commands, {*smaller}, {context_.binding_2d(chain.back())});
        chain.push_back(*smaller);
    } while (size.y > min_bloom_height);
    for (std::size_t index = chain.size() - 1; index > 1; --index) {
        bloom_up_.run(commands, {chain[index - 1]}, {context_.binding_2d(chain[index])});
    }
    return chain[1];
}

Status PostEffects::tone_map(SDL_GPUCommandBuffer* commands, const Scene& scene, SDL_GPUTexture* hdr_color,
                             const FullscreenPass::Target& target) {
    const Camera& camera = scene.view->camera;
    Result<SDL_GPUTexture*> blurred = camera.bloom > 0 ? blur_for_bloom(commands, hdr_color, scene.size) : nullptr;
    CAIRN_TRY(blurred);
    const TonemapUniforms uniforms{
        .background = glm::min(rgb_of(scene.lighting.environment->background), 1.0F),
        .tonemap = std::to_underlying(camera.tonemap),
        .bloom = static_cast<float>(camera.bloom),
        .encode = !camera.target,
    };
    gpu::push_fragment_uniforms(commands, 0, uniforms);
    const FullscreenPass& pass = camera.target ? tonemap_to_target_ : tonemap_to_picture_;
    pass.run(commands, target, {context_.binding_unfiltered(hdr_color), context_.binding_2d(*blurred)});
    return {};
}

} // namespace cairn
