#pragma once

#include "button_mask.hpp"

#include <cairn/world/world.hpp>

namespace cairn::ui {

/// The state of the player's interaction with one side's widgets. The shared one is saved and hashed, and refers to
/// nothing local.
struct Interaction {
    /// The buttons that were down in the last tick, captured or not.
    ButtonMask held;
    /// The held buttons whose press the interface captured. The game does not see them until they are released.
    ButtonMask captured;
    std::optional<std::string> pressed_control;

    Entity focus;
    /// The controls that have had the focus, latest last, so that a menu which reopens restores its focus.
    std::vector<Entity> focus_history;
    /// The widget on which the left button went down, while that button is held.
    Entity dragged;
    /// The camera in whose viewport the left button last went down on a widget with a WorldAnchor.
    Entity pressed_camera;
    /// While a scroll bar is dragged: the pointer's distance below the top of the handle.
    double grab_offset = 0;
    /// The BindingField that is waiting for a press.
    Entity listening;

    /// The `Command` that a held key repeats, and the ticks until the next repeat.
    std::optional<int> repeating;
    int ticks_to_repeat = 0;

    // The state of the TextField that has the focus.

    /// Byte offsets. The selection lies between them.
    int caret = 0;
    int selection_anchor = 0;
    /// How far the text is scrolled left, in pixels.
    double text_shift = 0;
    /// The tick in which the caret last moved, where its blinking starts.
    double caret_tick = 0;

    static const Record& schema();
};

/// Snapshots, saves and hashes the shared `Interaction`.
SaveHooks interaction_save_hooks();

} // namespace cairn::ui
