#include "sky_pass.hpp"

#include "gpu/picture.hpp"

#include <bit>
#include <cmath>

namespace cairn {
namespace {

/// The side of the procedural sky's cube map. It is small because it has no detail, and is redrawn as the sun moves.
constexpr int daylight_side = 64;
constexpr int diffuse_side = 8;

enum class SkySource : std::int32_t { daylight, panorama, cube };
enum class BackgroundMode : std::int32_t { background, daylight, map };

struct CaptureUniforms {
    SkyColors sky;
    SkySource source;
    std::int32_t face;
    float level;
};

struct FilterUniforms {
    std::int32_t face;
    std::int32_t taps;
    float roughness;
    float source_level;
};

struct BackgroundUniforms {
    SkyColors sky;
    BackgroundMode mode;
    float level;
    std::uint32_t inline_tonemap;
};

/// The game's colours are those of full day. They warm as the sun nears the horizon, and fade once it has set.
SkyColors colors_of(const Sky& sky, const Vec3& to_sun, const glm::vec3& sun_color) {
    SkyColors colors{rgba_of(sky.zenith), rgba_of(sky.horizon), rgba_of(sky.ground)};
    if (sun_color == glm::vec3(0)) {
        return colors;
    }
    constexpr glm::vec4 moonlight(0.024, 0.03, 0.045, 1);
    constexpr glm::vec4 sunset(1, 0.36, 0.1, 1);
    const auto height = static_cast<float>(to_sun.y);
    const float risen = glm::smoothstep(-0.3F, 0.3F, height);
    const float dusk = 1 - glm::smoothstep(0.0F, 0.4F, height);
    const glm::vec4 daylight = glm::mix(moonlight, glm::vec4(1), risen * risen);
    const float haze = glm::dot(rgb_of(sky.horizon), glm::vec3(1.0F / 3));

    colors.zenith *= daylight;
    colors.horizon *= daylight * glm::mix(glm::vec4(1), glm::vec4(1.3, 0.9, 0.75, 1), dusk * risen);
    colors.ground *= daylight * (1 - 0.5F * dusk);
    colors.glow =
        glm::mix(glm::vec4(0.5, 0.45, 0.35, 1), sunset * 1.3F, dusk) * haze * glm::smoothstep(-0.3F, 0.0F, height);
    colors.to_sun = glm::vec4(to_sun, 0);
    colors.disc = glm::vec4(sun_color, 1) * glm::mix(glm::vec4(1), sunset, dusk / 2) * 100.0F;
    return colors;
}

/// The colours for the cube maps. The sun's direction is rounded to about half a degree, and its disc is left out
/// because the directional light supplies that energy.
SkyColors colors_for_maps(const Sky& sky, const Sun& sun) {
    SkyColors colors = colors_of(sky, glm::normalize(glm::round(sun.to_sun * 128.0)), sun.color);
    colors.disc = {};
    return colors;
}

int face_side_of(const Image& image) {
    return image.faces == 6 ? image.width : std::max(image.width / 4, 1);
}

} // namespace

Status SkyPass::create() {
    SDL_GPUDevice* device = context_.device;
    CAIRN_TRY(
        capture_.create(device, {"sky_capture.frag", {.samplers = 2, .uniform_buffers = 1}, SceneFormat::hdr_color}));
    CAIRN_TRY(
        filter_.create(device, {"sky_filter.frag", {.samplers = 1, .uniform_buffers = 1}, SceneFormat::hdr_color}));
    FullscreenPass::Options options{.shader = "sky_background.frag",
                                    .slots = {.samplers = 1, .uniform_buffers = 2},
                                    .format = SceneFormat::hdr_color,
                                    .depth = context_.format.depth,
                                    .samples = context_.format.samples};
    CAIRN_TRY(background_passes_[0].create(device, options));
    options.format = Picture::format;
    return background_passes_[1].create(device, options);
}

Status SkyPass::update(SDL_GPUCommandBuffer* commands, const Lighting& lighting) {
    const Environment& environment = *lighting.environment;
    if (!environment.sky) {
        reset();
        return {};
    }
    const Asset<Image> image = environment.sky_image();
    Result<GpuTexture> gpu_texture =
        image ? context_.assets.texture(image, image->faces == 6 ? TextureKind::srgb_cube : TextureKind::srgb)
              : GpuTexture();
    CAIRN_TRY(gpu_texture);
    const CacheKey key{image ? SkyColors() : colors_for_maps(*environment.sky, lighting.sun), gpu_texture->version};
    if (filtered_.texture && key == cache_key_) {
        return {};
    }
    const int image_side = image ? static_cast<int>(std::bit_ceil<unsigned>(face_side_of(*image))) : 0;
    const int side = std::clamp(image_side, daylight_side, context_.preset.sky_side);
    CAIRN_TRY(resize(unfiltered_, side, 1));
    CAIRN_TRY(resize(filtered_, std::min(side, context_.preset.reflection_side), diffuse_side));
    cache_key_ = key;
    capture(commands, image.get(), gpu_texture->texture);
    filter(commands, /*is_smooth=*/!image);
    return {};
}

void SkyPass::reset() {
    unfiltered_ = {};
    filtered_ = {};
}

Status SkyPass::resize(Cube& cube, int side, int smallest_side) const {
    if (cube.side != side) {
        const gpu::TextureOptions options{.size = glm::ivec2(side),
                                          .format = SceneFormat::hdr_color,
                                          .usage = gpu::sampled_color_target,
                                          .levels = gpu::mip_level_count(glm::ivec2(side / smallest_side)),
                                          .type = SDL_GPU_TEXTURETYPE_CUBE,
                                          .layers = 6};
        CAIRN_TRY(gpu::assign(cube.texture, gpu::make_texture(context_.device, options)));
        cube.side = side;
        cube.levels = static_cast<int>(options.levels);
    }
    return {};
}

void SkyPass::capture(SDL_GPUCommandBuffer* commands, const Image* image, SDL_GPUTexture* gpu_texture) const {
    CaptureUniforms uniforms{cache_key_.colors, SkySource::daylight};
    SDL_GPUTextureSamplerBinding panorama = context_.binding_2d(nullptr);
    SDL_GPUTextureSamplerBinding cube = context_.binding_cube(nullptr);
    if (image != nullptr) {
        uniforms.source = image->faces == 6 ? SkySource::cube : SkySource::panorama;
        uniforms.level = std::max(std::log2(static_cast<float>(face_side_of(*image)) / unfiltered_.side), 0.0F);
        SDL_GPUTextureSamplerBinding& binding = image->faces == 6 ? cube : panorama;
        binding = {gpu_texture, context_.sampler({Wrap::repeat, Wrap::clamp})};
    }
    for (uniforms.face = 0; uniforms.face < 6; ++uniforms.face) {
        gpu::push_fragment_uniforms(commands, 0, uniforms);
        capture_.run(commands, {unfiltered_.texture.get(), 0, static_cast<std::uint32_t>(uniforms.face)},
                     {panorama, cube});
    }
    gpu::generate_mipmaps(commands, unfiltered_.texture.get(), glm::ivec2(unfiltered_.side), 6);
}

void SkyPass::filter(SDL_GPUCommandBuffer* commands, bool is_smooth) const {
    for (int level = 0; level < filtered_.levels; ++level) {
        FilterUniforms uniforms{
            // Each level has a quarter of the texels, so it can afford more taps.
            .taps = (is_smooth ? 8 : 32) << level,
            // The inverse of `sky_level` in glsl/frame.glsl.
            .roughness = 1 - std::sqrt(1 - static_cast<float>(level) / last_level()),
            .source_level = std::log2(static_cast<float>(unfiltered_.side) / filtered_.side),
        };
        for (uniforms.face = 0; uniforms.face < 6; ++uniforms.face) {
            gpu::push_fragment_uniforms(commands, 0, uniforms);
            const FullscreenPass::Target target{filtered(), static_cast<std::uint32_t>(level),
                                                static_cast<std::uint32_t>(uniforms.face)};
            filter_.run(commands, target, {context_.binding_cube(unfiltered_.texture.get())});
        }
    }
}

void SkyPass::draw_background(const gpu::PassEncoder& encoder, const Lighting& lighting, bool inline_tonemap) const {
    const Environment& environment = *lighting.environment;
    BackgroundUniforms uniforms{.mode = BackgroundMode::background, .inline_tonemap = inline_tonemap};
    SDL_GPUTexture* map = nullptr;
    if (const std::optional<Sky>& sky = environment.sky; sky && sky->visible) {
        uniforms.mode = environment.sky_image() || sky->blur > 0 ? BackgroundMode::map : BackgroundMode::daylight;
        uniforms.sky = colors_of(*sky, lighting.sun.to_sun, lighting.sun.color);
        uniforms.level = static_cast<float>(last_level() * sky->blur * (2 - sky->blur));
        map = sky->blur > 0 ? filtered() : unfiltered_.texture.get();
    } else if ((lighting.features & feature::with_fog) == 0) {
        return;
    }
    gpu::push_fragment_uniforms(encoder.commands, 1, uniforms);
    background_passes_[inline_tonemap ? 1 : 0].draw(encoder.pass, {context_.binding_cube(map)});
}

} // namespace cairn
