#pragma once

#include <cairn/world/world.hpp>

// The handles that local Lua parts and `cairn.session` hold, in their fields and in any table that those lead to.
namespace cairn {

/// Notes where they hold shared entities from that serial on, and returns whether they hold any.
Result<bool> find_local_handles(World& world, std::uint64_t first_serial);

/// Replaces the handles that were noted. `moves` has an old serial, and the entity that takes its place or none.
Status replace_local_handles(World& world, std::span<const std::pair<std::uint64_t, Entity>> moves);

} // namespace cairn
