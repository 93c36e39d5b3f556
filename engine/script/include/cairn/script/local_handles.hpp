#pragma once

#include <cairn/world/world.hpp>

// The handles of entities and parts that outlast a rewind: in the fields of local Lua parts, in `cairn.session`, in the
// tables that those lead to, and in the variables of local timers and coroutines.
namespace cairn {

/// Call it before a rewind that takes these entities away.
Status note_leaving_entities(World& world, std::span<const Entity> entities);

/// After it: notes where shared entities from that serial on are held, and returns whether any is.
Result<bool> find_local_handles(World& world, std::uint64_t first_serial);

/// Replaces the handles that were noted. `moves` has an old serial, and the entity that takes its place or none.
Status replace_local_handles(World& world, std::span<const std::pair<std::uint64_t, Entity>> moves);

/// After going back for good: the handles of entities that were spawned later stay dead, whatever is spawned next.
/// `with_variables` is for a restore that has left those alone.
Status forget_later_handles(World& world, bool with_variables);

} // namespace cairn
