#pragma once

#include <cairn/world/world.hpp>

namespace cairn {

/// The getters and setters of every entity's properties. A setter follows its getter.
const std::vector<Function>& entity_properties();

/// The methods of every entity that concern its pose, its place in the hierarchy and its tags.
std::vector<Function> entity_methods();

/// Sets one of the entity's writable properties, as a script's assignment does.
Status set_entity_property(const Self& self, const Function& setter, Value value, const EntityLookup& lookup);

} // namespace cairn
