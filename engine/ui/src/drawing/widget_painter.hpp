#pragma once

#include "ui_system.hpp"

namespace cairn::ui {

/// The states that change how a widget is painted.
struct VisualState {
    bool is_hovered = false;
    bool is_pressed = false;
    bool has_focus = false;
};

/// Appends the shapes of one widget, without its children.
void paint_widget(const World& world, const WidgetRef& widget, VisualState visual_state,
                  std::vector<DrawItem>& draw_list);

/// Appends the scroll bar of a container that overflows. Call it after painting the container's children.
void paint_scroll_bar(const WidgetRef& widget, bool is_held, std::vector<DrawItem>& draw_list);

} // namespace cairn::ui
