#include <cairn/render/renderer.hpp>

#include "device.hpp"
#include "scene_pass.hpp"
#include "text_pass.hpp"

#include <cairn/platform/window.hpp>

namespace cairn {

struct Renderer::State {
    /// First, so that it outlives all that was made on it.
    Device device;
    PictureFormat format;
    ScenePass scene;
    TextPass text;
    Picture picture;
    /// Whether `picture` holds a whole frame.
    bool drawn = false;
    /// Of the last frame submitted.
    gpu::Fence in_flight;
};

Result<std::unique_ptr<Renderer>> Renderer::create(const RendererOptions& options) {
    Result<Device> opened = open_device(options.window != nullptr ? options.window->handle() : nullptr);
    CAIRN_TRY(opened);
    auto state = std::make_unique<State>(std::move(*opened));
    SDL_GPUDevice* device = state->device.handle.get();
    state->format = choose_picture_format(device, options.antialiasing.value_or(!state->device.software));
    CAIRN_TRY(state->scene.create(state->device, state->format));
    CAIRN_TRY(state->text.create(device));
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
        CAIRN_TRY(gpu::keep(state.picture, make_picture(device, state.format, request.size)));
        state.drawn = false;
    }

    Result<gpu::Commands> commands = gpu::begin_commands(device);
    CAIRN_TRY(commands);
    FrameCounts counts;
    CAIRN_TRY(state.scene.draw(commands->get(), request.world, state.picture, counts));
    CAIRN_TRY(state.text.draw(commands->get(), request, state.picture, counts));
    if (state.device.window) {
        CAIRN_TRY(present(commands->get(), state.picture, state.device.window.get()));
    }
    Result<gpu::Fence> submitted = gpu::submit_with_fence(device, std::move(*commands));
    CAIRN_TRY(submitted);
    state.drawn = true;

    // The GPU draws this frame while the game makes the next, but never falls further behind than that.
    const gpu::Fence before = std::exchange(state.in_flight, std::move(*submitted));
    if (const gpu::Fence& awaited = request.wait ? state.in_flight : before) {
        CAIRN_TRY(gpu::wait_for(device, awaited));
    }
    return counts;
}

Result<Image> Renderer::read_back() {
    if (!state_->drawn) {
        return fail("no frame has been drawn yet");
    }
    return read_picture(state_->device.handle.get(), state_->picture);
}

const std::string& Renderer::device_name() const {
    return state_->device.name;
}

} // namespace cairn
