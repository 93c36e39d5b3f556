#pragma once

#include "interface.hpp"

namespace cairn::ui {

/// Null unless the entity has a control that is enabled and shown.
Interactive* usable_control(const World& world, Entity entity);

/// The TextField that has the focus, or null.
TextField* typed_field(const World& world);

/// To a control, or to none.
void set_focus(World& world, Entity entity);

/// Lets go of what can no longer be used, and gives the top Modal the focus if it lacks it.
void settle_focus(World& world);

// These keep to the tree that has the focus, and go round at its ends.

/// In the order that the controls were made in. `direction` is -1 or 1.
void focus_next(World& world, int direction);
/// To the nearest control that lies that way. Only up and down go round.
void focus_towards(World& world, int axis, int direction);

/// As far as it can be, in pixels of the picture.
void scroll_to(const Spot& container, double pixels);
/// Scrolls its containers until the focus shows.
void reveal_focus(World& world);

} // namespace cairn::ui
