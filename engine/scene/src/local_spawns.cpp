#include "local_spawns.hpp"

#include <cairn/core/hash.hpp>
#include <cairn/scene/spawn.hpp>
#include <cairn/world/doomed_locals.hpp>

#include <algorithm>
#include <deque>

namespace cairn {
namespace {

/// The local entities that shared code has made lately, oldest first.
struct LocalSpawns {
    struct Spawn {
        std::int64_t tick = 0;
        std::uint64_t description = 0;
        Entity entity;
        Entity parent;
        /// The run of a tick that last made it, or took it as made.
        std::uint64_t run = 0;
    };

    static constexpr std::int64_t ticks_retained = 600;
    /// A timeline goes back further than a rollback, so this many are retained at any age.
    static constexpr std::size_t count_retained = 4096;

    std::deque<Spawn> spawns;
};

void destroy_at_once(World& world, Entity entity) {
    const AccessScope scope(world, Access::local);
    destroy(world, entity);
}

} // namespace

Result<Entity> spawn_local_once(World& world, const Value& description, const std::function<Result<Entity>()>& make) {
    auto& spawns = world.ensure_service<LocalSpawns>().spawns;
    Hasher hasher;
    hash(hasher, description);
    const std::uint64_t key = hasher.finish();
    const auto of_tick = [&] { return std::ranges::equal_range(spawns, world.tick, {}, &LocalSpawns::Spawn::tick); };
    for (LocalSpawns::Spawn& earlier :
         world.rerunning ? of_tick() : std::ranges::subrange(spawns.end(), spawns.end())) {
        if (earlier.description != key || std::exchange(earlier.run, world.ticks_run) == world.ticks_run) {
            continue;
        }
        if (const auto* doomed = world.service<DoomedLocals>(); doomed != nullptr && doomed->has(earlier.entity)) {
            destroy_at_once(world, earlier.entity);
        }
        if (world.entities.alive(earlier.entity)) {
            return earlier.entity;
        }
        // One that the rewind took away with its parent is made anew. One that has had its time ends with this tick.
        const Result<Entity> again = make();
        CAIRN_TRY(again);
        if (!earlier.parent || earlier.parent.is_local()) {
            destroy_at_once(world, *again);
        }
        return earlier.entity = *again;
    }
    const Result<Entity> made = make();
    CAIRN_TRY(made);
    while (!world.rerunning && !spawns.empty() && spawns.back().tick > world.tick) {
        spawns.pop_back();
    }
    spawns.insert(of_tick().end(), {world.tick, key, *made, world.hierarchy.parent(*made), world.ticks_run});
    while (spawns.size() > LocalSpawns::count_retained &&
           spawns.front().tick < world.tick - LocalSpawns::ticks_retained) {
        spawns.pop_front();
    }
    return made;
}

void destroy_later_spawns(World& world) {
    auto* service = world.service<LocalSpawns>();
    while (service != nullptr && !service->spawns.empty() && service->spawns.back().tick > world.tick) {
        destroy_at_once(world, service->spawns.back().entity);
        service->spawns.pop_back();
    }
}

void destroy_unrepeated_spawns(World& world) {
    if (auto* service = world.service<LocalSpawns>()) {
        std::erase_if(service->spawns, [&](const LocalSpawns::Spawn& spawn) {
            const bool is_undone = spawn.tick == world.tick && spawn.run != world.ticks_run;
            if (is_undone) {
                destroy_at_once(world, spawn.entity);
            }
            return is_undone;
        });
    }
}

} // namespace cairn
