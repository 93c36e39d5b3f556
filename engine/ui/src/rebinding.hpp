#pragma once

#include "shaping.hpp"

#include <cairn/input/keyboard.hpp>
#include <cairn/world/world.hpp>

namespace cairn::ui {

/// Binds the game's actions as cairn.json has them, and adds the functions that change them.
Status add_bindings(World& world, const InputSettings& declared);

/// The controls of an action or axis as they are now: for one player, or those that all share.
Result<std::span<const std::string>> bound_controls(const World& world, const std::string& action,
                                                    std::optional<int> player);

Status rebind(World& world, const std::string& action, std::vector<std::string> controls, std::optional<int> player);

/// `a` for `-a`, and `-a` for `a`.
std::string turned_round(const std::string& control);

/// For a player to read: `Left shift`, `Gamepad left x −`. A key is called by what is on it in the player's layout, if
/// the typeface can show that.
std::string title_of_control(std::string_view control, const KeyboardLayout& layout, const Typeface& face);

} // namespace cairn::ui
