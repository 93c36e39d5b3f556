#pragma once

#include "switches.hpp"

#include <cairn/input/keyboard.hpp>

namespace cairn::ui {

/// What a key or a gamepad asks of the control that has the focus. Those from `erase_back` on are for a TextField, and
/// the last three need Ctrl.
enum class Command { up, down, left, right, next, accept, erase_back, erase_ahead, home, end, select_all, copy, cut };

inline constexpr int command_count = static_cast<int>(Command::cut) + 1;

/// In a TextField a space is a letter, and accepts nothing. Shortcuts go by the letters on the keys.
Switches switches_for(Command command, bool typing, const KeyboardLayout& layout);

/// All that the interface takes while a control has the focus. Escape is left out.
const Switches& focus_switches(bool typing);

/// Whether holding it asks again and again.
constexpr bool repeats(Command command) {
    return command != Command::accept && command <= Command::erase_ahead;
}

/// Those that the interface treats specially.
struct KnownSwitches {
    Switches left_button = switches_named("mouse_left");
    Switches mouse_buttons = switches_named("mouse_left mouse_middle mouse_right mouse_back mouse_forward");
    Switches shift = switches_named("left_shift right_shift");
    Switches ctrl = switches_named("left_ctrl right_ctrl left_super right_super");
    Switches escape = switches_named("escape");
};

const KnownSwitches& known_switches();

} // namespace cairn::ui
