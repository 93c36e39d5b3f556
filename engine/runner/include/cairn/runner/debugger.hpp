#pragma once

#include <cairn/core/error.hpp>

#include <functional>

namespace cairn {

class Game;

/// What a game tells a debugger, which only the tool has. While a game is stopped, one of these calls or a line of Lua
/// does not return.
class Debugger {
public:
    virtual ~Debugger() = default;

    /// Lua has started, and none of the game's files has run.
    virtual void begin_game(Game& game) = 0;
    virtual void end_game() = 0;

    virtual void begin_tick() = 0;
    /// The debugger may go back in time and run other ticks. It returns the outcome of the last.
    virtual Status end_tick(Status outcome) = 0;
    /// Call it often, between ticks. It may do the same.
    virtual Status poll() = 0;

    virtual void on_print(std::string_view line) = 0;
    /// The watchdog calls it on its own thread, just before it ends the process.
    virtual void on_timeout() {}
    /// Whether the user has asked to end the run.
    virtual bool wants_end() const = 0;

    /// Set by a window: `keep_alive` answers the desktop, and returns false once the window is closed. `redraw` shows
    /// the world between ticks.
    std::function<bool()> keep_alive;
    std::function<void()> redraw;
};

} // namespace cairn
