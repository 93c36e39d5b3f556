#pragma once

#include <cairn/world/world.hpp>

namespace cairn {

/// Makes a local entity for shared code, unless this tick is being run again and made it the first time.
Result<Entity> spawn_local_once(World& world, const Value& description, const std::function<Result<Entity>()>& make);

/// Adds it to the world's `SpawnedLocals`, as soon as it exists.
void note_spawned_local(World& world, Entity entity, const Value& description);

} // namespace cairn
