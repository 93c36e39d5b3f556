#pragma once

#include <cairn/world/world.hpp>

// What replaces or copies the whole world. A game asks at any time, and it is done after the tick, in the order asked.
namespace cairn {

/// Adds a `Storage` with no folder, and the functions for pausing, scenes and injected input.
void add_flow(World& world);

inline constexpr std::string_view save_extension = ".save";

class Storage;

/// The bytes of a save that is undamaged and this game's own. For a `Storage::Question`.
Result<std::string> read_save(const Storage& storage, const std::string& file);

/// Fails if the file is another game's save, which this one may neither replace nor delete. For a `Storage::Question`.
Status check_own_save(const Storage& storage, const std::string& file);

Status request_save(World& world, const std::string& slot, Value info);

/// Gives why the slot cannot be loaded, or nothing if it will be. If it then fails after all, the game hears of it, or
/// with `must_load` the step fails.
Result<std::optional<std::string>> request_load(World& world, const std::string& slot, bool must_load = false);

/// `take` is given the bytes.
void request_snapshot(World& world, std::function<Status(std::string)> take);

/// Once it is back, one tick is run at once for each of `inputs`.
Status request_restore(World& world, std::string snapshot, std::vector<InputRecord> inputs);

/// What this tick is to take for its input, which is `devices` unless the game has injected some.
const InputRecord& choose_input(World& world, const InputRecord& devices);

/// Brings the world to rest, and does what has been asked. `tick` ends with it, and so must whatever else runs a game's
/// code between ticks.
Status finish_step(World& world);

} // namespace cairn
