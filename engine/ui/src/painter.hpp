#pragma once

#include "interface.hpp"

namespace cairn::ui {

/// What the player is doing to a widget.
struct Attention {
    bool is_hovered = false;
    bool is_pressed = false;
    bool has_focus = false;
};

/// Adds the marks of one widget, without those that it contains.
void paint_widget(const World& world, const Spot& spot, Attention attention, std::vector<Mark>& marks);

/// Those of a container that overflows, which lie over its contents.
void paint_scroll_bar(const Spot& spot, bool is_held, std::vector<Mark>& marks);

} // namespace cairn::ui
