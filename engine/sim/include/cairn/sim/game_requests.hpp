#pragma once

#include <cairn/world/world.hpp>

// Saves, loads, snapshots and scene changes. A game requests them at any time, and they run after the tick, in order.
namespace cairn {

/// Adds a `Storage` with no folder, and the functions for pausing, scenes and injected input.
void add_game_requests(World& world);

inline constexpr std::string_view save_extension = ".save";

class Storage;

/// The bytes of a save that is undamaged and this game's own. For a `Storage::Query`.
Result<std::string> read_save(const Storage& storage, const std::string& file);

/// Fails if the file is another game's save, which this one may neither replace nor delete. For a `Storage::Query`.
Status check_own_save(const Storage& storage, const std::string& file);

Status request_save(World& world, const std::string& slot, Value info);

/// Returns why the slot cannot be loaded, or nothing if it will be. If loading then fails, the game gets
/// `on_load_failed`, or with `must_load` the step fails.
Result<std::optional<std::string>> request_load(World& world, const std::string& slot, bool must_load = false);

/// `take` is given the bytes.
void request_snapshot(World& world, std::function<Status(std::string)> take);

/// After the restore, one tick is run at once for each of `inputs`.
Status request_restore(World& world, std::string snapshot, std::vector<InputRecord> inputs);

/// The input of this tick, which is `devices` unless the game has injected some.
const InputRecord& choose_input(World& world, const InputRecord& devices);

/// Removes destroyed entities, updates the interface's focus, syncs physics, and runs the pending requests. `tick` ends
/// with it, and so must whatever else runs a game's code between ticks.
Status finish_step(World& world);

} // namespace cairn
