#pragma once

#include <cairn/world/world.hpp>

// The local entities that a machine has missed by joining an online game late. See `SpawnedLocals`.
namespace cairn {

/// On the host: those that shared code had spawned by that tick and that are still there, and those of the start.
Value describe_spawned_locals(const World& world, std::int64_t tick);

/// On a guest that has the host's state: spawns and destroys its own to match, and fills in `counterparts`. Returns
/// whether the state must be loaded again, for its variables to find them. The description is untrusted.
Result<bool> adopt_spawned_locals(World& world, const Value& described);

} // namespace cairn
