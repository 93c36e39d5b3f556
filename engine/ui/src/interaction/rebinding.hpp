#pragma once

#include "text/shaping.hpp"

#include <cairn/input/keyboard.hpp>
#include <cairn/world/world.hpp>

namespace cairn::ui {

/// Binds the game's actions as cairn.json declares them, and adds the functions that change the bindings.
Status add_bindings(World& world, const InputSettings& declared);

/// Gives `world.input` the bindings of this tick, which are earlier ones if it is being run again.
Status apply_bindings(World& world);

/// The current controls of an action or axis: one player's, or those that all players share.
Result<std::span<const std::string>> bound_controls(const World& world, const std::string& action,
                                                    std::optional<int> player);

Status rebind(World& world, const std::string& action, std::vector<std::string> controls, std::optional<int> player);

/// `a` for `-a`, and `-a` for `a`.
std::string negated_control(const std::string& control);

/// A control's name for display: `Left shift`, `Gamepad left x −`. A key is named by its character in the player's
/// keyboard layout, if the typeface has that character.
std::string control_label(std::string_view control, const KeyboardLayout& layout, const Typeface& face);

} // namespace cairn::ui
