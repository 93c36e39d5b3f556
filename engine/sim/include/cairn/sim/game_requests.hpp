#pragma once

#include <cairn/world/world.hpp>

// Scene changes, restores and whatever else a game requests at any time, and which run after the tick, in order.
namespace cairn {

/// Adds a `Storage` with no folder, and the functions for pausing, scenes and injected input.
void add_game_requests(World& world);

/// Whether running a tick again may repeat a request. Saves, loads and restores must happen once.
enum class Repeatable : bool { no, yes };

void request_after_tick(World& world, std::function<Status()> request, Repeatable repeatable);

/// Between ticks, those that wait for the end of the next. A snapshot does not hold them.
std::vector<std::function<Status()>>& pending_requests(World& world);

/// Whether the steps since the last call can be run again from a snapshot that was taken before them.
bool take_is_repeatable(World& world);

/// A service through which the scripts learn when the parts' `on_load` begin and end.
struct OnLoadScope {
    std::function<Status(bool is_inside)> set;
};

/// Runs `restore`, which replaces the world's state, and then every part's `on_load`. Buttons that are held now count
/// as already held. If `restore` fails, the result is that of `on_failure`.
Status replace_state(World& world, const std::function<Status()>& restore,
                     const std::function<Status(const Error&)>& on_failure);

/// After the restore, one tick is run at once for each of `inputs`.
Status request_restore(World& world, std::function<Status()> restore, std::vector<InputRecord> inputs);

/// The input of this tick, which is `devices` unless the game has injected some.
const InputRecord& choose_input(World& world, const InputRecord& devices);

/// The `devices` with which to run the last tick again.
const InputRecord& captured_input(const World& world);

/// Removes destroyed entities, updates the interface's focus and syncs physics.
Status apply_pending_changes(World& world);

/// `apply_pending_changes`, then the pending requests. `tick` ends with it, and so must whatever else runs a game's
/// code between ticks.
Status finish_step(World& world);

} // namespace cairn
