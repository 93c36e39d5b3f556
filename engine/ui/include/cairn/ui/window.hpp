#pragma once

#include <cairn/ui/rect.hpp>

#include <optional>
#include <string>

namespace cairn {

struct World;

/// A request for a one-off action. The code that performs it remembers the last `serial` that it handled.
template <class T>
struct Request {
    T value{};
    /// Counts the requests: zero before the first.
    std::uint64_t serial = 0;

    void submit(T requested) {
        value = std::move(requested);
        ++serial;
    }
};

/// The window state that a game requests. A headless run ignores it.
struct WindowRequests {
    bool fullscreen = false;
    bool resizable = true;
    bool vsync = true;
    /// In the units of cairn.json's `window`.
    Request<glm::ivec2> resize;
    Request<std::string> copy;
};

const WindowRequests& window_requests(const World& world);

/// Whether the pointer must be hidden and confined: the game has set `relative_mouse`, and no Modal is shown.
bool is_pointer_captured(const World& world);

/// The rectangle of the focused TextField, as of its last layout. Empty if no TextField has the focus.
std::optional<ui::Rect> text_input_area(const World& world);

} // namespace cairn
