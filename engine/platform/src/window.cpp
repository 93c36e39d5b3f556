#include <cairn/platform/window.hpp>

#include <cairn/world/world.hpp>

#include "events.hpp"
#include "gamepads.hpp"

#include <cairn/core/log.hpp>
#include <cairn/platform/subsystem.hpp>

namespace cairn {
namespace {

struct DestroyWindow {
    void operator()(SDL_Window* window) const { SDL_DestroyWindow(window); }
};

/// SDL gives zero for a scale that it cannot find.
double or_one(float scale) {
    return scale > 0 ? scale : 1;
}

} // namespace

struct Window::State {
    Subsystem video;
    Subsystem gamepad_support;
    std::unique_ptr<SDL_Window, DestroyWindow> window;
    Gamepads gamepads;
    bool size_reported = false;
    bool closing = false;
};

Result<std::unique_ptr<Window>> Window::open(const WindowOptions& options) {
    Result<Subsystem> video = Subsystem::display();
    CAIRN_TRY(video);
    auto state = std::make_unique<State>();
    state->video = std::move(*video);

    if (Result<Subsystem> gamepads = Subsystem::gamepads()) {
        state->gamepad_support = std::move(*gamepads);
    } else {
        log::warning(gamepads.error().message);
    }

    const glm::ivec2 size = glm::max(options.size, 1);
    constexpr SDL_WindowFlags flags = SDL_WINDOW_RESIZABLE | SDL_WINDOW_HIGH_PIXEL_DENSITY;
    state->window.reset(SDL_CreateWindow(options.title.c_str(), size.x, size.y, flags));
    if (!state->window) {
        return fail("cannot open a window of {} x {}: {}", size.x, size.y, SDL_GetError());
    }
    return std::unique_ptr<Window>(new Window(std::move(state)));
}

Window::Window(std::unique_ptr<State> state) : state_(std::move(state)) {}

Window::~Window() = default;

bool Window::poll(InputQueue& input) {
    if (!std::exchange(state_->size_reported, true)) {
        input.push(input_event::Resize{size()});
    }
    SDL_Event event;
    while (SDL_PollEvent(&event)) {
        state_->closing |= event.type == SDL_EVENT_QUIT || event.type == SDL_EVENT_WINDOW_CLOSE_REQUESTED;
        translate_window_event(event, or_one(SDL_GetWindowPixelDensity(handle())), input);
        state_->gamepads.translate(event, input);
    }
    return !state_->closing;
}

void Window::set_title(const std::string& title) {
    SDL_SetWindowTitle(handle(), title.c_str());
}

void Window::follow(const World& world) {
    if (SDL_GetWindowRelativeMouseMode(handle()) != world.input.relative_mouse) {
        SDL_SetWindowRelativeMouseMode(handle(), world.input.relative_mouse);
    }
}

void Window::release_pointer() {
    SDL_SetWindowRelativeMouseMode(handle(), false);
}

glm::ivec2 Window::size() const {
    glm::ivec2 pixels(0);
    SDL_GetWindowSizeInPixels(handle(), &pixels.x, &pixels.y);
    return glm::max(pixels, 1);
}

double Window::scale() const {
    return or_one(SDL_GetWindowDisplayScale(handle()));
}

SDL_Window* Window::handle() const {
    return state_->window.get();
}

} // namespace cairn
