#include "sky.hpp"

#include "picture.hpp"

#include <bit>
#include <cmath>

namespace cairn {
namespace {

/// Texels along a face of the sky that has no image: it has no detail to lose, and is made again as the sun moves.
constexpr int daylight_side = 64;
constexpr int diffuse_side = 8;

enum class SkySource : std::int32_t { daylight, panorama, cube };
enum class Backdrop : std::int32_t { background, daylight, map };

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
    float own_level;
};

struct BackdropUniforms {
    SkyColors sky;
    Backdrop shown;
    float level;
    std::uint32_t finish;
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

/// What the maps need of the colours. The sun moves in steps of half a degree, and its disc is left to the light
/// itself.
SkyColors colors_for_maps(const Sky& sky, const Sun& sun) {
    SkyColors colors = colors_of(sky, glm::normalize(glm::round(sun.toward * 128.0)), sun.color);
    colors.disc = {};
    return colors;
}

int face_side_of(const Image& image) {
    return image.faces == 6 ? image.width : std::max(image.width / 4, 1);
}

} // namespace

Status SkyPass::create() {
    SDL_GPUDevice* device = shop_.device;
    CAIRN_TRY(capture_.create(device, {"sky_capture.frag", {.samplers = 2, .uniform_buffers = 1}, SceneFormat::light}));
    CAIRN_TRY(filter_.create(device, {"sky_filter.frag", {.samplers = 1, .uniform_buffers = 1}, SceneFormat::light}));
    ScreenPass::Options backdrop{.shader = "backdrop.frag",
                                 .slots = {.samplers = 1, .uniform_buffers = 2},
                                 .format = SceneFormat::light,
                                 .depth = shop_.format.depth,
                                 .samples = shop_.format.samples};
    CAIRN_TRY(backdrops_[0].create(device, backdrop));
    backdrop.format = Picture::format;
    return backdrops_[1].create(device, backdrop);
}

Status SkyPass::update(SDL_GPUCommandBuffer* commands, const Lighting& lighting) {
    const Environment& environment = *lighting.environment;
    if (!environment.sky) {
        forget();
        return {};
    }
    const Asset<Image> image = environment.sky_image();
    Result<TextureCopy> copy =
        image ? shop_.assets.texture(image, image->faces == 6 ? Reading::cube_of_colors : Reading::colors)
              : TextureCopy();
    CAIRN_TRY(copy);
    const Subject subject{image ? SkyColors() : colors_for_maps(*environment.sky, lighting.sun), copy->version};
    if (filtered_.texture && subject == subject_) {
        return {};
    }
    const int wanted = image ? static_cast<int>(std::bit_ceil<unsigned>(face_side_of(*image))) : 0;
    const int side = std::clamp(wanted, daylight_side, shop_.preset.sky_side);
    CAIRN_TRY(resize(sharp_, side, 1));
    CAIRN_TRY(resize(filtered_, std::min(side, shop_.preset.reflection_side), diffuse_side));
    subject_ = subject;
    capture(commands, image.get(), copy->texture);
    filter(commands, /*is_smooth=*/!image);
    return {};
}

void SkyPass::forget() {
    sharp_ = {};
    filtered_ = {};
}

Status SkyPass::resize(Cube& cube, int side, int smallest_side) const {
    if (cube.side != side) {
        const gpu::TextureOptions options{.size = glm::ivec2(side),
                                          .format = SceneFormat::light,
                                          .usage = gpu::drawn_and_read,
                                          .levels = gpu::level_count(glm::ivec2(side / smallest_side)),
                                          .type = SDL_GPU_TEXTURETYPE_CUBE,
                                          .layers = 6};
        CAIRN_TRY(gpu::keep(cube.texture, gpu::make_texture(shop_.device, options)));
        cube.side = side;
        cube.levels = static_cast<int>(options.levels);
    }
    return {};
}

void SkyPass::capture(SDL_GPUCommandBuffer* commands, const Image* image, SDL_GPUTexture* copy) const {
    CaptureUniforms uniforms{subject_.colors, SkySource::daylight};
    SDL_GPUTextureSamplerBinding panorama = shop_.flat(nullptr);
    SDL_GPUTextureSamplerBinding cube = shop_.cube(nullptr);
    if (image != nullptr) {
        uniforms.source = image->faces == 6 ? SkySource::cube : SkySource::panorama;
        uniforms.level = std::max(std::log2(static_cast<float>(face_side_of(*image)) / sharp_.side), 0.0F);
        SDL_GPUTextureSamplerBinding& source = image->faces == 6 ? cube : panorama;
        source = {copy, shop_.sampler({Wrap::repeat, Wrap::clamp})};
    }
    for (uniforms.face = 0; uniforms.face < 6; ++uniforms.face) {
        gpu::push_fragment_uniforms(commands, 0, uniforms);
        capture_.run(commands, {sharp_.texture.get(), 0, static_cast<std::uint32_t>(uniforms.face)}, {panorama, cube});
    }
    gpu::generate_mipmaps(commands, sharp_.texture.get(), glm::ivec2(sharp_.side), 6);
}

void SkyPass::filter(SDL_GPUCommandBuffer* commands, bool is_smooth) const {
    for (int level = 0; level < filtered_.levels; ++level) {
        FilterUniforms uniforms{
            // Each level has a quarter of the texels, so it can afford more.
            .taps = (is_smooth ? 8 : 32) << level,
            // The inverse of `sky_level` in shaders/frame.glsl.
            .roughness = 1 - std::sqrt(1 - static_cast<float>(level) / last_level()),
            .own_level = std::log2(static_cast<float>(sharp_.side) / filtered_.side),
        };
        for (uniforms.face = 0; uniforms.face < 6; ++uniforms.face) {
            gpu::push_fragment_uniforms(commands, 0, uniforms);
            const ScreenPass::Target target{filtered(), static_cast<std::uint32_t>(level),
                                            static_cast<std::uint32_t>(uniforms.face)};
            filter_.run(commands, target, {shop_.cube(sharp_.texture.get())});
        }
    }
}

void SkyPass::draw_backdrop(const gpu::Recording& recording, const Lighting& lighting, bool finish) const {
    const Environment& environment = *lighting.environment;
    BackdropUniforms uniforms{.shown = Backdrop::background, .finish = finish};
    SDL_GPUTexture* map = nullptr;
    if (const std::optional<Sky>& sky = environment.sky; sky && sky->visible) {
        uniforms.shown = environment.sky_image() || sky->blur > 0 ? Backdrop::map : Backdrop::daylight;
        uniforms.sky = colors_of(*sky, lighting.sun.toward, lighting.sun.color);
        uniforms.level = static_cast<float>(last_level() * sky->blur * (2 - sky->blur));
        map = sky->blur > 0 ? filtered() : sharp_.texture.get();
    } else if ((lighting.features & feature::with_fog) == 0) {
        return;
    }
    gpu::push_fragment_uniforms(recording.commands, 1, uniforms);
    backdrops_[finish ? 1 : 0].draw(recording.pass, {shop_.cube(map)});
}

} // namespace cairn
