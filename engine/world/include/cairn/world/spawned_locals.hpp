#pragma once

#include <cairn/world/world.hpp>

#include <map>

namespace cairn {

/// A service that knows which local entities shared code has spawned, or the game's start. Every machine of an online
/// game has its own copy of each, so one that joins late must be told of them.
struct SpawnedLocals {
    struct Spawn {
        Entity entity;
        /// Negative for the start.
        std::int64_t tick = 0;
        /// A hash of the description.
        std::uint64_t key = 0;
        /// Without its children. Nil for the start, and if it is not plain data.
        Value description;
        Entity parent;
        bool was_destroyed_by_shared_code = false;
        /// Whether shared code gave it, as it was spawned, a timer or a tween that may end it.
        bool has_timer = false;
    };

    /// Null if shared code did not spawn it.
    static Spawn* find(const World& world, Entity entity) {
        auto* service = world.service<SpawnedLocals>();
        if (service == nullptr) {
            return nullptr;
        }
        const auto found = service->by_serial.find(world.entities.serial(entity));
        return found != service->by_serial.end() ? &found->second : nullptr;
    }

    static void note_timer(const World& world, Entity entity) {
        Spawn* spawn = entity.is_local() && world.access != Access::local ? find(world, entity) : nullptr;
        if (spawn != nullptr && spawn->tick == world.tick) {
            spawn->has_timer = true;
        }
    }

    std::map<std::uint64_t, Spawn> by_serial;
    /// Those that have ended in play are removed when there are this many.
    std::size_t next_sweep = 0;
    /// While a host's state is loaded: this machine's entity for each of the host's serials.
    std::map<std::uint64_t, Entity> counterparts;
};

} // namespace cairn
