#pragma once

#include "switches.hpp"

#include <cairn/world/world.hpp>

namespace cairn::ui {

/// What the player is in the middle of. It is part of the game's state.
struct Interaction {
    /// In the last tick, whoever got them.
    Switches held;
    /// Those of them whose press the interface took. The game sees nothing of them until they are let go.
    Switches taken;
    std::optional<std::string> pressed_control;

    Entity focus;
    /// What has had the focus, the latest last, so that a menu which comes back gets it where it left off.
    std::vector<Entity> earlier_focus;
    /// What the left button went down on, while it is held.
    Entity dragged;
    /// The camera in whose viewport it last went down on a widget that is anchored in the world.
    Entity pressed_camera;
    /// For a scroll bar: how far below the top of its handle it is held.
    double grip = 0;
    /// The BindingField that waits for a control.
    Entity listening;

    /// The `Command` that a held key repeats, and the ticks until it next does.
    std::optional<int> repeating;
    int ticks_to_repeat = 0;

    // Of the TextField that has the focus.

    int caret = 0;
    int tail = 0;
    double text_shift = 0;
    /// When the caret last moved, which its blinking starts from.
    double caret_tick = 0;

    static const Record& schema();
};

/// Saves and hashes the world's `Interaction`.
SaveHooks interaction_save_hooks();

} // namespace cairn::ui
