#include <cairn/render/renderer.hpp>

#include "frame/resolution_control.hpp"
#include "frame/world_renderer.hpp"
#include "gpu/device.hpp"
#include "overlay/interface_pass.hpp"
#include "overlay/overlay_pass.hpp"

#include <cairn/core/os/process.hpp>
#include <cairn/ui/window.hpp>
#include <cairn/window/window.hpp>

#include <chrono>
#include <cstdlib>

namespace cairn {
namespace {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

Result<QualityPreset> choose_preset(const RendererOptions& options, bool software) {
    Quality quality = options.quality;
    if (const char* requested = std::getenv("CAIRN_QUALITY"); requested != nullptr && *requested != '\0') {
        Result<Quality> named = decode<Quality>(requested);
        if (!named) {
            return in_field(std::move(named.error()), "CAIRN_QUALITY");
        }
        quality = *named;
    }
    const Quality default_quality = software ? Quality::low : Quality::high;
    QualityPreset preset = preset_of(quality == Quality::automatic ? default_quality : quality);
    if (options.antialiasing != Antialiasing::automatic) {
        preset.antialiasing = options.antialiasing;
    }
    preset.compresses_maps = options.texture_compression == TextureCompression::automatic
                                 ? !software
                                 : options.texture_compression == TextureCompression::on;
    return preset;
}

} // namespace

struct Renderer::State {
    /// `sample` counts the frames that one request takes.
    Status draw(const FrameRequest& request, int sample, bool is_last);
    Result<gpu::Fence> submit(const FrameRequest& request, int sample, bool is_last);
    void hold_frame_rate();
    /// Makes all that depends on the quality, in place of any that there was.
    Status create_scene();
    Status apply(const GraphicsSettings& graphics);

    /// Declared first, so that it outlives every GPU resource.
    Device device;
    RendererOptions options;
    std::unique_ptr<RenderContext> context;
    std::optional<WorldRenderer> scene;
    InterfacePass interface;
    OverlayPass overlay;
    Picture picture;
    /// Whether `picture` holds a complete frame.
    bool drawn = false;
    bool vsync = true;
    /// Signals the end of the last frame submitted.
    gpu::Fence in_flight;

    ResolutionControl resolution{1};
    Clock::time_point last_frame;
    /// How long this frame has waited for the GPU.
    Clock::duration waited{};
};

Result<gpu::Fence> Renderer::State::submit(const FrameRequest& request, int sample, bool is_last) {
    if (const bool requested_vsync = request.world == nullptr || window_requests(*request.world).vsync;
        device.window && std::exchange(vsync, requested_vsync) != requested_vsync) {
        set_vsync(context->device, device.window.get(), requested_vsync);
    }
    context->assets.release_unused();
    Result<gpu::CommandBuffer> commands = gpu::CommandBuffer::begin(context->device);
    CAIRN_TRY(commands);
    CAIRN_TRY(scene->draw(commands->get(), request, picture, context->counts.render_scale, sample));
    CAIRN_TRY(interface.draw(commands->get(), request, picture, *context));
    CAIRN_TRY(overlay.draw(commands->get(), request.meshes, picture, *context));
    if (device.window && is_last) {
        const Clock::time_point start = Clock::now();
        CAIRN_TRY(present(commands->get(), picture, device.window.get()));
        waited += Clock::now() - start;
    }
    return commands->submit_with_fence(context->device);
}

Status Renderer::State::draw(const FrameRequest& request, int sample, bool is_last) {
    FrameCounts& counts = context->counts;
    counts = {.render_scale = request.settles ? resolution.max_scale() : resolution.scale()};
    const std::int64_t uploaded_before = gpu::bytes_uploaded();
    const std::chrono::nanoseconds cpu_before = os::thread_cpu_time();
    Result<gpu::Fence> submitted = submit(request, sample, is_last);
    if (!submitted) {
        scene->reset();
        return std::unexpected(std::move(submitted.error()));
    }
    drawn = true;
    counts.bytes_uploaded = gpu::bytes_uploaded() - uploaded_before;
    counts.cpu_seconds = Seconds(os::thread_cpu_time() - cpu_before).count();

    // The GPU draws this frame while the game prepares the next, and is never more than one frame behind.
    const gpu::Fence previous = std::exchange(in_flight, std::move(*submitted));
    const Clock::time_point start = Clock::now();
    for (const gpu::Fence* awaited : {&previous, request.wait ? &in_flight : &previous}) {
        CAIRN_TRY(*awaited ? gpu::wait_for(context->device, *awaited) : Status());
    }
    waited += Clock::now() - start;
    return scene->collect_counts(request.wait ? 0 : 1);
}

void Renderer::State::hold_frame_rate() {
    const SDL_DisplayMode* mode =
        device.window && vsync ? SDL_GetCurrentDisplayMode(SDL_GetDisplayForWindow(device.window.get())) : nullptr;
    const double rate = mode != nullptr && mode->refresh_rate > 0
                            ? std::min<double>(options.target_fps, mode->refresh_rate)
                            : options.target_fps;
    const Clock::time_point now = Clock::now();
    resolution.add_frame(Seconds(now - std::exchange(last_frame, now)).count(), Seconds(waited).count(), 1 / rate);
}

Status Renderer::State::create_scene() {
    SDL_WaitForGPUIdle(device.handle.get());
    scene.reset();
    interface.forget();
    const Result<QualityPreset> preset = choose_preset(options, device.software);
    CAIRN_TRY(preset);
    const GraphicsSettings effects = context ? context->effects : GraphicsSettings();
    CAIRN_TRY(gpu::assign(context, RenderContext::create(device.handle.get(), *preset)));
    context->compile_shader = options.compile_shader;
    context->effects = effects;
    Status created = scene.emplace(*context, options.compile_ahead.value_or(!device.software)).create();
    if (!created) {
        scene.reset();
    }
    return created;
}

Status Renderer::State::apply(const GraphicsSettings& graphics) {
    context->effects = graphics;
    const double target_fps = device.window ? graphics.target_fps : 0;
    if (std::tie(options.render_scale, options.target_fps) != std::tie(graphics.render_scale, target_fps)) {
        options.render_scale = graphics.render_scale;
        options.target_fps = target_fps;
        resolution = ResolutionControl(options.render_scale);
    }
    auto used = std::tie(options.quality, options.antialiasing, options.texture_compression);
    if (const auto wanted = std::tie(graphics.quality, graphics.antialiasing, graphics.texture_compression);
        used != wanted) {
        used = wanted;
        return create_scene();
    }
    return {};
}

Result<std::unique_ptr<Renderer>> Renderer::create(const RendererOptions& options) {
    Result<Device> opened = open_device(options.window != nullptr ? options.window->handle() : nullptr);
    CAIRN_TRY(opened);
    auto state = std::make_unique<State>(std::move(*opened), options);
    state->resolution = ResolutionControl(options.render_scale);
    CAIRN_TRY(state->create_scene());
    CAIRN_TRY(state->interface.create(state->device.handle.get()));
    return std::unique_ptr<Renderer>(new Renderer(std::move(state)));
}

Renderer::Renderer(std::unique_ptr<State> state) : state_(std::move(state)) {}

Renderer::~Renderer() {
    SDL_WaitForGPUIdle(state_->device.handle.get());
}

Result<FrameCounts> Renderer::draw(const FrameRequest& request) {
    State& state = *state_;
    SDL_GPUDevice* device = state.device.handle.get();
    CAIRN_TRY(request.graphics != nullptr ? state.apply(*request.graphics) : Status());
    CAIRN_TRY(state.scene ? Status() : state.create_scene());
    if (!state.picture.color || state.picture.size != request.size) {
        CAIRN_TRY(gpu::assign(state.picture, make_picture(device, request.size)));
        state.drawn = false;
    }
    // Reflections take their colours from the frame before.
    const int settling_samples = state.context->is_temporal()           ? jitter_count(state.resolution.max_scale())
                                 : state.context->preset.has_rich_light ? 2
                                                                        : 1;
    const int samples = request.settles && request.world != nullptr ? settling_samples : 1;
    state.waited = {};
    for (int sample = 0; sample < samples; ++sample) {
        CAIRN_TRY(state.draw(request, sample, sample + 1 == samples));
    }
    if (state.options.target_fps > 0 && request.world != nullptr) {
        state.hold_frame_rate();
    }
    return state.context->counts;
}

Result<Image> Renderer::read_back() {
    if (!state_->drawn) {
        return fail("no frame has been drawn yet");
    }
    return read_picture(state_->device.handle.get(), state_->picture);
}

std::vector<Error> Renderer::problems() const {
    return state_->scene ? state_->scene->problems() : std::vector<Error>();
}

const std::string& Renderer::device_name() const {
    return state_->device.name;
}

} // namespace cairn
