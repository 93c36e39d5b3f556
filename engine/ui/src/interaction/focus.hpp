#pragma once

#include "ui_system.hpp"

namespace cairn::ui {

/// Null unless the entity has a control that is enabled and shown.
Interactive* usable_control(const World& world, Entity entity);

/// The TextField that has the focus, or null.
TextField* focused_text_field(const World& world);

/// `entity` is a control, or none to clear the focus.
void set_focus(World& world, Entity entity);

/// Clears the focus, the drag and the listening field where their widgets can no longer be used. Moves the focus into
/// the top Modal if it is not there.
void validate_focus(World& world);

// Focus navigation stays within the tree that has the focus, and wraps around at its ends.

/// Moves the focus in the order in which the controls were created. `direction` is -1 or 1.
void focus_next(World& world, int direction);
/// Moves the focus to the nearest control in that direction. Only vertical movement wraps around.
void focus_towards(World& world, int axis, int direction);

/// `pixels` is in pixels of the picture, and is clamped to the container's overflow.
void scroll_to(const WidgetRef& container, double pixels);
/// Scrolls the containers of the focused control until it is visible.
void scroll_to_focus(World& world);

} // namespace cairn::ui
