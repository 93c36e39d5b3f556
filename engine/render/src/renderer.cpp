#include <cairn/render/renderer.hpp>

#include "gpu/device.hpp"
#include "overlay/interface_pass.hpp"
#include "overlay/overlay_pass.hpp"
#include "passes/scene_pass.hpp"

#include <cairn/ui/window.hpp>
#include <cairn/window/window.hpp>

#include <cstdlib>

namespace cairn {
namespace {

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
    preset.antialiasing = options.antialiasing.value_or(preset.antialiasing);
    return preset;
}

} // namespace

struct Renderer::State {
    Result<gpu::Fence> submit(const FrameRequest& request);

    /// Declared first, so that it outlives every GPU resource.
    Device device;
    std::unique_ptr<RenderContext> context;
    std::optional<ScenePass> scene;
    InterfacePass interface;
    OverlayPass overlay;
    Picture picture;
    /// Whether `picture` holds a complete frame.
    bool drawn = false;
    bool vsync = true;
    /// Signals the end of the last frame submitted.
    gpu::Fence in_flight;
};

Result<gpu::Fence> Renderer::State::submit(const FrameRequest& request) {
    if (const bool requested_vsync = request.world == nullptr || window_requests(*request.world).vsync;
        device.window && std::exchange(vsync, requested_vsync) != requested_vsync) {
        set_vsync(context->device, device.window.get(), requested_vsync);
    }
    context->begin_frame();
    Result<gpu::CommandBuffer> commands = gpu::begin_commands(context->device);
    CAIRN_TRY(commands);
    CAIRN_TRY(scene->draw(commands->get(), request, picture));
    CAIRN_TRY(interface.draw(commands->get(), request, picture, *context));
    CAIRN_TRY(overlay.draw(commands->get(), request.meshes, picture, *context));
    if (device.window) {
        CAIRN_TRY(present(commands->get(), picture, device.window.get()));
    }
    context->counts.assets_on_gpu = static_cast<int>(context->assets.count());
    return gpu::submit_with_fence(context->device, std::move(*commands));
}

Result<std::unique_ptr<Renderer>> Renderer::create(const RendererOptions& options) {
    Result<Device> opened = open_device(options.window != nullptr ? options.window->handle() : nullptr);
    CAIRN_TRY(opened);
    auto state = std::make_unique<State>(std::move(*opened));
    SDL_GPUDevice* device = state->device.handle.get();
    Result<QualityPreset> preset = choose_preset(options, state->device.software);
    CAIRN_TRY(preset);
    CAIRN_TRY(gpu::assign(state->context, RenderContext::create(device, *preset)));
    state->context->compile_shader = options.compile_shader;
    CAIRN_TRY(state->scene.emplace(*state->context, options.compile_ahead.value_or(!state->device.software)).create());
    CAIRN_TRY(state->interface.create(device));
    return std::unique_ptr<Renderer>(new Renderer(std::move(state)));
}

Renderer::Renderer(std::unique_ptr<State> state) : state_(std::move(state)) {}

Renderer::~Renderer() {
    SDL_WaitForGPUIdle(state_->device.handle.get());
}

Result<FrameCounts> Renderer::draw(const FrameRequest& request) {
    State& state = *state_;
    SDL_GPUDevice* device = state.device.handle.get();
    if (!state.picture.color || state.picture.size != request.size) {
        CAIRN_TRY(gpu::assign(state.picture, make_picture(device, request.size)));
        state.drawn = false;
    }
    Result<gpu::Fence> submitted = state.submit(request);
    if (!submitted) {
        state.scene->reset();
        return std::unexpected(std::move(submitted.error()));
    }
    state.drawn = true;

    // The GPU draws this frame while the game prepares the next, and is never more than one frame behind.
    const gpu::Fence previous = std::exchange(state.in_flight, std::move(*submitted));
    if (const gpu::Fence& awaited = request.wait ? state.in_flight : previous) {
        CAIRN_TRY(gpu::wait_for(device, awaited));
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
    return state_->scene->problems();
}

const std::string& Renderer::device_name() const {
    return state_->device.name;
}

} // namespace cairn
