#pragma once

#include "ui_system.hpp"

namespace cairn::ui {

/// Null unless the entity has a control that is enabled and shown.
Interactive* usable_control(const World& world, Entity entity);

/// The first widget at or under `root`, and in its tree, to which the focus may move. None if there is none.
Entity first_focusable(const World& world, Entity root);

// Each side has a focus of its own. The local one gets the keys first.

/// The side whose focus the player is using, as far as the running code may know.
Side focused_side(const World& world);

/// The top Modal if it is of that side, or else none.
Entity active_modal(const World& world, Side side);

/// That Modal's `back`, or nothing.
std::string_view back_message(const World& world, Side side);

/// The Tabs that the shoulder buttons turn: the nearest above the focus, or else the first in its tree.
Entity tabs_in_use(World& world, Side side);

/// The TextField that has the focus, or null.
TextField* focused_text_field(const World& world, Side side);

/// `entity` is a control, a Draggable or a DropTarget, or none to clear the focus.
void set_focus(World& world, Side side, Entity entity);

/// Whether it is a Draggable that shows, and that no Modal covers.
bool can_be_carried(World& world, Entity entity);

/// Clears the focus, the drag and the listening field where their widgets can no longer be used. Moves the focus into
/// the top Modal if it is not there.
void validate_focus(World& world, Side side);

// Focus navigation stays within the tree that has the focus, and wraps around at its ends.

/// Moves the focus in the order in which the controls were created. `direction` is -1 or 1.
void focus_next(World& world, Side side, int direction);
/// Moves the focus to the nearest control in that direction. Only vertical movement wraps around.
void focus_towards(World& world, Side side, int axis, int direction);

/// `pixels` is in pixels of the picture, and is clamped to the container's overflow.
void scroll_to(const World& world, const WidgetRef& container, double pixels);
/// Scrolls the containers of the focused control until it is visible.
void scroll_to_focus(World& world, Side side);

} // namespace cairn::ui
