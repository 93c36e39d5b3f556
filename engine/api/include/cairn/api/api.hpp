#pragma once

#include <cairn/schema/function.hpp>

namespace cairn {

struct World;

/// The properties and methods that every entity has.
const std::vector<Function>& entity_members();

/// Adds the functions under `cairn.` that belong to no system: spawning, finding, time, input and assets.
void add_world_functions(World& world);

} // namespace cairn
