#pragma once

#include "blueprint.hpp"

#include <deque>

namespace cairn {

/// The local entities that shared code has made lately, so that a tick which is run again does not make them twice.
class LocalSpawns {
public:
    /// One local entity and those under it.
    struct Spawn {
        std::int64_t tick = 0;
        /// Hashes of their descriptions, with and without the place of the first.
        std::uint64_t exact = 0;
        std::uint64_t unplaced = 0;
        /// By node.
        std::vector<Entity> entities;
        /// Whether a rewind may have destroyed it with its parent.
        bool has_shared_parent = false;
        /// The run of a tick that last made it, or took it as made.
        std::uint64_t run = 0;
        /// Online: whether its tick has been taken back, and has not made it again.
        bool is_undone = false;
    };

    /// All but its entities. `nodes` are the first and those under it.
    static Spawn describe(const World& world, std::span<const Blueprint::Node> nodes);

    /// Removes and returns the spawn of an earlier run that this one repeats, if there is one.
    std::optional<Spawn> take_earlier(const World& world, const Spawn& spawn);
    void add(const World& world, Spawn spawn);

    /// Oldest first.
    std::deque<Spawn> spawns;
};

/// Destroys a local entity even in a guessed tick.
void destroy_at_once(World& world, Entity entity);

/// Adds it to the world's `SpawnedLocals`, as soon as it exists.
void note_spawned_local(World& world, Entity entity, const Value& description);

} // namespace cairn
