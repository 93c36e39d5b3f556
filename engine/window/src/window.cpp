#include <cairn/window/window.hpp>

#include "events.hpp"
#include "gamepads.hpp"

#include <cairn/core/log.hpp>
#include <cairn/ui/window.hpp>
#include <cairn/window/subsystem.hpp>

#include <SDL3/SDL_clipboard.h>

namespace cairn {
namespace {

struct DestroyWindow {
    void operator()(SDL_Window* window) const { SDL_DestroyWindow(window); }
};

/// SDL gives zero for a scale that it cannot find.
double or_one(float scale) {
    return scale > 0 ? scale : 1;
}

/// From pixels of an ordinary display to SDL's window units. Wayland has those already; X11 has real pixels. A window
/// does not grow past the room on its display.
glm::ivec2 in_window_units(glm::ivec2 size, SDL_DisplayID display) {
    double scale = or_one(SDL_GetDisplayContentScale(display));
    if (SDL_Rect room{}; SDL_GetDisplayUsableBounds(display, &room)) {
        const Vec2 most = Vec2(room.w, room.h) / Vec2(size);
        scale = std::min(scale, std::max(std::min(most.x, most.y), 1.0));
    }
    return glm::max(glm::round(Vec2(size) * scale), 1.0);
}

void paste(InputQueue& input) {
    // More than a field can hold, and little enough for a recording.
    constexpr std::size_t most_bytes = 16384;
    const std::unique_ptr<char, void (*)(void*)> text(SDL_GetClipboardText(), SDL_free);
    if (text) {
        input.push(input_event::Text{std::string(std::string_view(text.get()).substr(0, most_bytes))});
    }
}

/// Whether it has been asked for since `done` was. A game that starts again counts from zero.
bool is_due(const auto& errand, const auto& done) {
    return errand.number != 0 && errand.number != done.number;
}

/// Only what has changed, so that the player can still leave full screen by the desktop's own means.
void grant(SDL_Window* window, const WindowWishes& wishes, const WindowWishes& granted) {
    if (wishes.fullscreen != granted.fullscreen && !SDL_SetWindowFullscreen(window, wishes.fullscreen)) {
        log::warning(fmt("cannot change to or from full screen: {}", SDL_GetError()));
    }
    if (wishes.resizable != granted.resizable) {
        SDL_SetWindowResizable(window, wishes.resizable);
    }
    if (is_due(wishes.resize, granted.resize)) {
        const glm::ivec2 size = in_window_units(wishes.resize.value, SDL_GetDisplayForWindow(window));
        SDL_SetWindowSize(window, size.x, size.y);
    }
    if (is_due(wishes.copy, granted.copy)) {
        SDL_SetClipboardText(wishes.copy.value.c_str());
    }
}

} // namespace

struct Window::State {
    Subsystem video;
    Subsystem gamepad_support;
    std::unique_ptr<SDL_Window, DestroyWindow> window;
    Gamepads gamepads;
    WindowWishes granted;
    bool wants_text = false;
    bool wants_pointer = false;
    /// Where an input method was last told to show itself.
    SDL_Rect typing_area{};
    bool size_reported = false;
    double reported_scale = 1;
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

    const glm::ivec2 asked = glm::max(options.size, 1);
    const glm::ivec2 size = options.scales ? in_window_units(asked, SDL_GetPrimaryDisplay()) : asked;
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
        input.push(input_event::Keymap{keyboard_layout()});
    }
    if (std::exchange(state_->reported_scale, scale()) != scale()) {
        input.push(input_event::Rescale{scale()});
    }
    SDL_Event event;
    while (SDL_PollEvent(&event)) {
        state_->closing |= event.type == SDL_EVENT_QUIT || event.type == SDL_EVENT_WINDOW_CLOSE_REQUESTED;
        translate_window_event(event, or_one(SDL_GetWindowPixelDensity(handle())), input);
        state_->gamepads.translate(event, input);
        if (is_paste(event) && SDL_TextInputActive(handle())) {
            paste(input);
        }
    }
    return !state_->closing;
}

void Window::set_title(const std::string& title) {
    SDL_SetWindowTitle(handle(), title.c_str());
}

void Window::follow(const World& world) {
    if (const bool held = holds_pointer(world) && !state_->wants_pointer;
        SDL_GetWindowRelativeMouseMode(handle()) != held) {
        SDL_SetWindowRelativeMouseMode(handle(), held);
    }
    grant(handle(), window_wishes(world), state_->granted);
    state_->granted = window_wishes(world);

    const std::optional<ui::Rect> field = typing_area(world);
    if (field) {
        const double density = or_one(SDL_GetWindowPixelDensity(handle()));
        const glm::ivec2 corner(field->from / density);
        const glm::ivec2 extent(field->size() / density);
        const SDL_Rect area{corner.x, corner.y, extent.x, extent.y};
        if (!SDL_RectsEqual(&area, &state_->typing_area)) {
            SDL_SetTextInputArea(handle(), &area, 0);
            state_->typing_area = area;
        }
    }
    if (const bool typing = field || state_->wants_text; typing != SDL_TextInputActive(handle())) {
        (typing ? SDL_StartTextInput : SDL_StopTextInput)(handle());
    }
}

void Window::want_text(bool wanted) {
    state_->wants_text = wanted;
}

void Window::want_pointer(bool wanted) {
    state_->wants_pointer = wanted;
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

InputRecord Window::first_input() const {
    return {.viewport = size(), .display_scale = scale(), .layout = keyboard_layout()};
}

SDL_Window* Window::handle() const {
    return state_->window.get();
}

} // namespace cairn
