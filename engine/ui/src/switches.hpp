#pragma once

#include <cairn/input/controls.hpp>

#include <optional>

namespace cairn::ui {

/// One bit for everything that can be held: each key and button, and each way that a stick or trigger can be pushed.
/// A key's bit is its code.
using Switches = std::bitset<256 + 8 + max_gamepads * 28>;

/// A stick that was pushed `before` counts as pushed a little longer, so that it does not flutter at the threshold.
Switches switches_of(const InputRecord& record, const Switches& before);

/// Makes the record say that these are not held.
void let_go(InputRecord& record, const Switches& switches);

/// The switches of some controls, on every gamepad. Names are as bindings have them, with spaces between.
Switches switches_named(std::string_view names);

/// The reverse, for the first of them that has a name.
std::optional<std::string> first_name(const Switches& switches);

/// Every key's.
const Switches& keyboard_switches();

} // namespace cairn::ui
