#include "effects.hpp"

#include "picture.hpp"

#include <utility>

namespace cairn {
namespace {

constexpr SDL_GPUTextureFormat occlusion_format = SDL_GPU_TEXTUREFORMAT_R16G16_FLOAT;
/// Bloom halves the picture until it is this few pixels high, so that it looks the same at any size.
constexpr int widest_blur = 12;

struct OcclusionUniforms {
    glm::vec2 base;
    glm::vec2 slope;
    float near;
    float far;
    float radius;
    float strength;
    std::int32_t taps;
};

struct FinishUniforms {
    glm::vec3 background;
    std::int32_t tonemap;
    float bloom;
    std::uint32_t encode;
};

} // namespace

Status Effects::create() {
    SDL_GPUDevice* device = shop_.device;
    constexpr gpu::ShaderSlots one_texture{.samplers = 1};
    constexpr gpu::ShaderSlots finish_slots{.samplers = 2, .uniform_buffers = 1};
    CAIRN_TRY(occlusion_.create(device, {"occlusion.frag", {.samplers = 1, .uniform_buffers = 1}, occlusion_format}));
    CAIRN_TRY(occlusion_blur_.create(device, {"occlusion_blur.frag", one_texture, occlusion_format}));
    CAIRN_TRY(bloom_down_.create(device, {"bloom_down.frag", one_texture, SceneFormat::light}));
    CAIRN_TRY(bloom_up_.create(device, {"bloom_up.frag", one_texture, SceneFormat::light, gpu::blend_over}));
    CAIRN_TRY(finish_picture_.create(device, {"finish.frag", finish_slots, Picture::format}));
    return finish_target_.create(device, {"finish.frag", finish_slots, GpuAssets::target_format});
}

Result<SDL_GPUTexture*> Effects::occlusion(SDL_GPUCommandBuffer* commands, const Scene& scene, SDL_GPUTexture* depth,
                                           glm::ivec2 size) {
    const gpu::TextureOptions options{size, occlusion_format, gpu::drawn_and_read};
    Result<SDL_GPUTexture*> noisy = shop_.borrow(Purpose::noisy_occlusion, options);
    CAIRN_TRY(noisy);
    Result<SDL_GPUTexture*> smooth = shop_.borrow(Purpose::occlusion, options);
    CAIRN_TRY(smooth);

    const Environment& environment = *scene.lighting.environment;
    const OcclusionUniforms uniforms{
        .base = scene.frustum.base,
        .slope = scene.frustum.slope,
        .near = static_cast<float>(scene.frustum.near),
        .far = static_cast<float>(scene.frustum.far),
        .radius = static_cast<float>(environment.ambient_occlusion_radius),
        .strength = static_cast<float>(environment.ambient_occlusion),
        .taps = shop_.preset.occlusion_taps,
    };
    gpu::push_fragment_uniforms(commands, 0, uniforms);
    occlusion_.run(commands, {*noisy}, {shop_.unfiltered(depth)});
    occlusion_blur_.run(commands, {*smooth}, {shop_.unfiltered(*noisy)});
    return smooth;
}

Result<SDL_GPUTexture*> Effects::scatter(SDL_GPUCommandBuffer* commands, SDL_GPUTexture* light, glm::ivec2 size) {
    std::vector<SDL_GPUTexture*> chain{light};
    do {
        size = half_of(size);
        Result<SDL_GPUTexture*> smaller = shop_.borrow(Purpose::bloom, {size, SceneFormat::light, gpu::drawn_and_read});
        CAIRN_TRY(smaller);
        bloom_down_.run(commands, {*smaller}, {shop_.flat(chain.back())});
        chain.push_back(*smaller);
    } while (size.y > widest_blur);
    for (std::size_t index = chain.size() - 1; index > 1; --index) {
        bloom_up_.run(commands, {chain[index - 1]}, {shop_.flat(chain[index])});
    }
    return chain[1];
}

Status Effects::finish(SDL_GPUCommandBuffer* commands, const Scene& scene, SDL_GPUTexture* light,
                       const ScreenPass::Target& target) {
    const Camera& camera = scene.view->camera;
    Result<SDL_GPUTexture*> scattered = camera.bloom > 0 ? scatter(commands, light, scene.size) : nullptr;
    CAIRN_TRY(scattered);
    const FinishUniforms uniforms{
        .background = glm::min(rgb_of(scene.lighting.environment->background), 1.0F),
        .tonemap = std::to_underlying(camera.tonemap),
        .bloom = static_cast<float>(camera.bloom),
        .encode = !camera.target,
    };
    gpu::push_fragment_uniforms(commands, 0, uniforms);
    const ScreenPass& pass = camera.target ? finish_target_ : finish_picture_;
    pass.run(commands, target, {shop_.unfiltered(light), shop_.flat(*scattered)});
    return {};
}

} // namespace cairn
