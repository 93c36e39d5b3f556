#include <cairn/render/renderer.hpp>

#include "device.hpp"
#include "interface_pass.hpp"
#include "overlay_pass.hpp"
#include "scene_pass.hpp"

#include <cairn/ui/window.hpp>
#include <cairn/window/window.hpp>

#include <cstdlib>

namespace cairn {
namespace {

Result<Preset> choose_preset(const RendererOptions& options, bool software) {
    Quality quality = options.quality;
    if (const char* wish = std::getenv("CAIRN_QUALITY"); wish != nullptr && *wish != '\0') {
        Result<Quality> named = decode<Quality>(wish);
        if (!named) {
            return in_field(std::move(named.error()), "CAIRN_QUALITY");
        }
        quality = *named;
    }
    const Quality fitting = software ? Quality::low : Quality::high;
    Preset preset = preset_of(quality == Quality::automatic ? fitting : quality);
    preset.antialiasing = options.antialiasing.value_or(preset.antialiasing);
    return preset;
}

} // namespace

struct Renderer::State {
    Result<gpu::Fence> submit(const FrameRequest& request);

    /// First, so that it outlives all that was made on it.
    Device device;
    std::unique_ptr<Workshop> shop;
    std::optional<ScenePass> scene;
    InterfacePass interface;
    OverlayPass overlay;
    Picture picture;
    /// Whether `picture` holds a whole frame.
    bool drawn = false;
    bool vsync = true;
    /// Of the last frame submitted.
    gpu::Fence in_flight;
};

Result<gpu::Fence> Renderer::State::submit(const FrameRequest& request) {
    if (const bool wanted = request.world == nullptr || window_wishes(*request.world).vsync;
        device.window && std::exchange(vsync, wanted) != wanted) {
        set_vsync(shop->device, device.window.get(), wanted);
    }
    shop->begin_frame();
    Result<gpu::Commands> commands = gpu::begin_commands(shop->device);
    CAIRN_TRY(commands);
    CAIRN_TRY(scene->draw(commands->get(), request, picture));
    CAIRN_TRY(interface.draw(commands->get(), request, picture, *shop));
    CAIRN_TRY(overlay.draw(commands->get(), request.meshes, picture, *shop));
    if (device.window) {
        CAIRN_TRY(present(commands->get(), picture, device.window.get()));
    }
    shop->counts.assets_on_gpu = static_cast<int>(shop->assets.count());
    return gpu::submit_with_fence(shop->device, std::move(*commands));
}

Result<std::unique_ptr<Renderer>> Renderer::create(const RendererOptions& options) {
    Result<Device> opened = open_device(options.window != nullptr ? options.window->handle() : nullptr);
    CAIRN_TRY(opened);
    auto state = std::make_unique<State>(std::move(*opened));
    SDL_GPUDevice* device = state->device.handle.get();
    Result<Preset> preset = choose_preset(options, state->device.software);
    CAIRN_TRY(preset);
    CAIRN_TRY(gpu::keep(state->shop, Workshop::create(device, *preset)));
    state->shop->compile_shader = options.compile_shader;
    CAIRN_TRY(state->scene.emplace(*state->shop, options.compile_ahead.value_or(!state->device.software)).create());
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
        CAIRN_TRY(gpu::keep(state.picture, make_picture(device, request.size)));
        state.drawn = false;
    }
    Result<gpu::Fence> submitted = state.submit(request);
    if (!submitted) {
        state.scene->forget();
        return std::unexpected(std::move(submitted.error()));
    }
    state.drawn = true;

    // The GPU draws this frame while the game makes the next, but never falls further behind than that.
    const gpu::Fence before = std::exchange(state.in_flight, std::move(*submitted));
    if (const gpu::Fence& awaited = request.wait ? state.in_flight : before) {
        CAIRN_TRY(gpu::wait_for(device, awaited));
    }
    return state.shop->counts;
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
