#pragma once

#include <cairn/schema/function.hpp>

namespace cairn {

/// The properties and methods that every entity has.
const std::vector<Function>& entity_members();

/// What the world itself offers under `cairn.`: spawning, finding, time and input.
std::vector<Function> world_functions();

} // namespace cairn
