#pragma once

#include <cairn/input/controls.hpp>

#include <optional>

namespace cairn::ui {

/// One bit for each input that can be held: each key and button, and each direction of a stick or trigger. A key's bit
/// is its code.
using ButtonMask = std::bitset<256 + 8 + max_gamepads * 28>;

/// The buttons that are down in a record. An axis that was down `before` is released at a lower threshold (hysteresis),
/// so that it does not flicker.
ButtonMask held_buttons(const InputRecord& record, const ButtonMask& before);

/// Marks these buttons as not held in the record.
void release_buttons(InputRecord& record, const ButtonMask& mask);

/// The bits of some controls, on every gamepad. `names` are as in bindings, separated by spaces.
ButtonMask buttons_named(std::string_view names);

/// The name of the first control whose bit is set.
std::optional<std::string> first_button_name(const ButtonMask& mask);

/// The bits of all keyboard keys.
const ButtonMask& keyboard_buttons();

} // namespace cairn::ui
