#include <cairn/window/subsystem.hpp>

#include <cairn/core/os/desktop.hpp>

#include <SDL3/SDL_hints.h>
#include <SDL3/SDL_init.h>
#include <SDL3/SDL_video.h>

namespace cairn {
namespace {

/// With no display, SDL falls back to a driver whose windows nobody can see.
bool shows_windows(std::string_view driver) {
    return driver != "offscreen" && driver != "dummy" && driver != "evdev";
}

/// Sets the order in which SDL tries video drivers. The user's `SDL_VIDEO_DRIVER` overrides it.
void choose_drivers() {
    if (const char* drivers = SDL_GetHint(SDL_HINT_VIDEO_DRIVER) == nullptr ? os::video_drivers() : nullptr) {
        SDL_SetHintWithPriority(SDL_HINT_VIDEO_DRIVER, drivers, SDL_HINT_DEFAULT);
    }
}

} // namespace

Result<Subsystem> Subsystem::display() {
    choose_drivers();
    Result<Subsystem> video = start(SDL_INIT_VIDEO, "video");
    if (video && shows_windows(SDL_GetCurrentVideoDriver())) {
        return video;
    }
    return fail("there is no display to open a window on{}: run with `--headless` instead, for example "
                "`--headless --ticks 60 --screenshot shot.png`",
                video ? "" : fmt(" ({})", video.error().message));
}

Result<Subsystem> Subsystem::offscreen() {
    SDL_SetHintWithPriority(SDL_HINT_VIDEO_DRIVER, os::windowless_video_driver(), SDL_HINT_OVERRIDE);
    // SDL would turn Ctrl+C into an event, and with no window nothing reads events.
    SDL_SetHintWithPriority(SDL_HINT_NO_SIGNAL_HANDLERS, "1", SDL_HINT_OVERRIDE);
    Result<Subsystem> video = start(SDL_INIT_VIDEO, "offscreen video");
    SDL_ResetHint(SDL_HINT_NO_SIGNAL_HANDLERS);
    SDL_ResetHint(SDL_HINT_VIDEO_DRIVER);
    return video;
}

Result<Subsystem> Subsystem::gamepads() {
    return start(SDL_INIT_GAMEPAD, "gamepad support");
}

Subsystem::~Subsystem() {
    if (flags_ != 0) {
        SDL_QuitSubSystem(flags_);
    }
}

Result<Subsystem> Subsystem::start(std::uint32_t flags, std::string_view name) {
    if (!SDL_InitSubSystem(flags)) {
        return fail("cannot start {}: {}", name, SDL_GetError());
    }
    Subsystem subsystem;
    subsystem.flags_ = flags;
    return subsystem;
}

} // namespace cairn
