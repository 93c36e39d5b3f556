#pragma once

#include <cairn/sim/settings.hpp>

namespace cairn {

/// Gives a new world the built-in parts and functions, and the game's settings.
Status set_up_world(World& world, const Settings& settings, JobPool& jobs, std::uint64_t seed);

/// One fixed step of the game. The world and `input` decide the result; nothing else does.
Status tick(World& world, const InputRecord& input);

/// A hash of each section of the simulation's state, by name: every part type first, then transforms, entities,
/// timers, the random generator, the clock, save hooks and properties.
using StateHashes = std::vector<std::pair<std::string, std::uint64_t>>;
Result<StateHashes> state_hashes(World& world);

/// One hash of them all.
Result<std::uint64_t> state_hash(World& world);

} // namespace cairn
