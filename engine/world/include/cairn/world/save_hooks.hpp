#pragma once

#include <cairn/schema/value.hpp>

#include <functional>

namespace cairn {

struct World;

/// What a system's `SaveHooks` are given while a save is loaded.
struct SavedState {
    /// What it saved, in this version or an earlier one. Nil if the save has nothing under its name.
    const Value& state;
    /// Whether this same build of the engine wrote it, for these same entities. State in a private layout may be read
    /// only then; otherwise the system rebuilds its state from its parts' fields.
    bool is_same_build = false;
};

/// A system's state at the end of one tick. It never changes, and it may share data with the system's other snapshots.
class SystemSnapshot {
public:
    virtual ~SystemSnapshot() = default;

    /// Is called on the world's thread before `to_value`, for work that no other thread may do.
    virtual void prepare_value() const {}
    /// The state as a save holds it. Any thread may call it, at any later time, so it must not read the world.
    virtual Value to_value() const = 0;
};

/// Saves, restores and hashes the shared state of a system that is not in any part's fields. Any member but the name
/// may be empty. `World::loading` is true during a load and during a rewind.
///
/// A load shuts down every shared native part, brings the entities back with their poses, calls each `prepare`, adds
/// the parts with their fields, runs native parts' `init`, and calls each `restore`.
///
/// A rewind goes back, or forward, to a snapshot in place. It calls each `begin_rewind`, shuts down the native parts
/// that the snapshot lacks, sets the entities, poses and fields that differ, runs `init` on the native parts that it
/// has added and `rewound` on those that it has changed, and calls each `rewind`. The world may have been loaded since
/// the snapshot was taken, even by a load that failed half way.
struct SaveHooks {
    /// Saves contain it, so it must never change.
    std::string name;

    /// For a small state, in place of `snapshot`, `begin_rewind` and `rewind`: a snapshot holds the result, and a
    /// rewind passes it to `prepare` and `restore`. Between ticks. It changes nothing. A string may hold any bytes.
    Result<Value> (*save)(World& world) = nullptr;
    Status (*prepare)(World& world, const SavedState& saved) = nullptr;
    Status (*restore)(World& world, const SavedState& saved) = nullptr;
    /// Adds its state to the state hash.
    void (*hash)(World& world, Hasher& hasher) = nullptr;

    /// Between ticks, before the parts' fields are read, so it may still mark parts as changed.
    Result<std::shared_ptr<const SystemSnapshot>> (*snapshot)(World& world) = nullptr;
    Status (*begin_rewind)(World& world, const SystemSnapshot& target) = nullptr;
    Status (*rewind)(World& world, const SystemSnapshot& target) = nullptr;

    /// For a save from before a patch: adds to `saved` what the new version's start has made, which is `start`.
    /// `is_new` tells which entities the save lacked.
    void (*add_from_start)(Value& saved, const Value& start, const std::function<bool(Entity)>& is_new) = nullptr;
    /// The same, for a system that also follows what the patch changed. All but `start` are untrusted.
    void (*patch)(Value& saved, const Value& old_start, const Value& start) = nullptr;
};

} // namespace cairn
