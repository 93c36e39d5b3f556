#pragma once

#include <cairn/ui/rect.hpp>

#include <optional>
#include <string>

namespace cairn {

struct World;

/// A request for a one-off action. The code that performs it remembers the last `serial` that it handled.
template <class T>
struct Errand {
    T value{};
    /// Counts the requests: zero before the first.
    std::uint64_t number = 0;

    void submit(T requested) {
        value = std::move(requested);
        ++number;
    }
};

/// The window state that a game requests. A headless run ignores it.
struct WindowWishes {
    bool fullscreen = false;
    bool resizable = true;
    bool vsync = true;
    /// In the units of cairn.json's `window`.
    Errand<glm::ivec2> resize;
    Errand<std::string> copy;
};

const WindowWishes& window_wishes(const World& world);

/// Whether the pointer must be hidden and confined: the game has set `relative_mouse`, and no Modal is shown.
bool holds_pointer(const World& world);

/// The rectangle of the focused TextField, as of its last layout. Empty if no TextField has the focus.
std::optional<ui::Rect> typing_area(const World& world);

} // namespace cairn
