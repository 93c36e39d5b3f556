#pragma once

// All that a game's own C++ includes. See docs/cpp.md.

#include <cairn/api/by_name.hpp>
#include <cairn/scene/spawn.hpp>
#include <cairn/schema/field.hpp>
#include <cairn/world/native_part.hpp>

/// The game defines this, to register its parts and functions. It is called for each new world, before any script.
cairn::Status set_up_game(cairn::World& world);
