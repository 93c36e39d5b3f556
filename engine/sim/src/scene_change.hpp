#pragma once

#include <cairn/world/world.hpp>

namespace cairn {

/// Destroys every entity but those to keep, and spawns the description. `number` counts the game's changes of scene.
Status replace_scene(World& world, const Value& description, std::vector<Entity> keep, int number);

} // namespace cairn
