#pragma once

#include <cairn/world/world.hpp>

namespace cairn {

/// Makes the entity, parts and children that `description` holds (see docs/scenes.md), then runs every `init`.
/// After an error, what was made is destroyed.
Result<Entity> spawn(World& world, Value description);

using Report = std::function<void(Error)>;

/// Reports every error that spawning `description` would meet, short of running a script's `init`. An entity's name
/// that it does not hold is not checked. It leaves destroyed entities behind.
void check_description(World& world, Value description, const Report& report);

/// Adds a part by its name, with `fields` (a map, or nil) over its defaults, and runs its `init`.
Status add_part(World& world, Entity entity, std::string_view name, Value fields);

/// Copies an entity and all under it, with the persistent fields of their parts, then runs every `init`.
Result<Entity> clone(World& world, Entity original);

} // namespace cairn
