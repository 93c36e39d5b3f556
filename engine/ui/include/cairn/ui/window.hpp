#pragma once

#include <cairn/ui/rect.hpp>

#include <optional>
#include <string>

namespace cairn {

struct World;

/// Something to be done once: whoever does it remembers the last `number` that it saw.
template <class T>
struct Errand {
    T value{};
    /// Zero until it is first asked for.
    std::uint64_t number = 0;

    void ask(T wanted) {
        value = std::move(wanted);
        ++number;
    }
};

/// What a game asks of its window. A headless run leaves it unanswered.
struct WindowWishes {
    bool fullscreen = false;
    bool resizable = true;
    bool vsync = true;
    /// In the units of cairn.json's `window`.
    Errand<glm::ivec2> resize;
    Errand<std::string> copy;
};

const WindowWishes& window_wishes(const World& world);

/// Whether the pointer is to be hidden and held: the game wishes it, and no Modal is shown.
bool holds_pointer(const World& world);

/// The text field that has the focus, where it was last laid out. Nothing while there is none.
std::optional<ui::Rect> typing_area(const World& world);

} // namespace cairn
