#pragma once

#include <cairn/state/saved_world.hpp>

namespace cairn {

/// All of a world's shared state at the end of one tick, for that world alone. It shares with the snapshot before it
/// whatever has not changed since, so its cost follows what the tick did.
struct Snapshot;
using SharedSnapshot = std::shared_ptr<const Snapshot>;

/// Between ticks.
Result<SharedSnapshot> take_snapshot(World& world);

/// Puts the world in the state of one of its snapshots, earlier or later, by changing what differs. Between ticks. It
/// runs no script, except for the `shutdown` of local entities whose parent the snapshot lacks.
Status rewind(World& world, const Snapshot& snapshot);

/// A rough measure of the memory that it shares with no earlier snapshot.
std::size_t new_bytes_in(const Snapshot& snapshot);

/// Does the part of `to_saved_world` that only the world's thread may do.
void prepare_to_save(const Snapshot& snapshot);
/// After `prepare_to_save`, on any thread.
SavedWorld to_saved_world(const Snapshot& snapshot);

/// What a patch can change of a world that has just started: its entities, parts, timers and properties, its made
/// assets, and the systems that have `add_from_start`. Nothing is retained.
Result<SavedWorld> describe_start(World& world);

} // namespace cairn
