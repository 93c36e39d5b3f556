#pragma once

#include <cairn/world/world.hpp>

namespace cairn {

/// Sets one of the entity's writable properties, as a script's assignment does.
Status set_entity_property(const Self& self, const Function& setter, Value value, const EntityLookup& lookup);

std::vector<Function> input_functions();

} // namespace cairn
