#include "local_spawns.hpp"

#include <cairn/core/hash.hpp>

#include <algorithm>

namespace cairn {

void destroy_at_once(World& world, Entity entity) {
    const AccessScope scope(world, Access::local);
    destroy(world, entity);
}

LocalSpawns::Spawn LocalSpawns::describe(const World& world, std::span<const Blueprint::Node> nodes) {
    Hasher place;
    Hasher rest;
    for (const Blueprint::Node& node : nodes) {
        const Map* entries = node.description.get_if<Map>();
        for (const Entry& entry : entries != nullptr ? std::span(*entries) : std::span<const Entry>()) {
            Hasher& hasher = &node == &nodes.front() && is_place_key(entry.key) ? place : rest;
            hash(hasher, entry.key);
            hash(hasher, entry.value);
        }
        rest.add(nodes.size());
    }
    const std::uint64_t unplaced = rest.finish();
    return {.tick = world.tick, .exact = unplaced + place.finish(), .unplaced = unplaced, .run = world.ticks_run};
}

std::optional<LocalSpawns::Spawn> LocalSpawns::take_earlier(const World& world, const Spawn& spawn) {
    // Online a correction may move it, in space and by some ticks.
    constexpr std::int64_t max_shift = 30;
    const bool is_online = world.deferred != nullptr;
    const std::int64_t shift = is_online ? max_shift : 0;
    const auto distance = [&](const Spawn& earlier) {
        return std::pair(earlier.exact != spawn.exact, std::abs(earlier.tick - spawn.tick));
    };
    auto best = spawns.end();
    for (auto earlier = std::ranges::lower_bound(spawns, spawn.tick - shift, {}, &Spawn::tick);
         world.rerunning && earlier != spawns.end() && earlier->tick <= spawn.tick + shift; ++earlier) {
        const bool is_free = is_online ? earlier->is_undone : earlier->run != world.ticks_run;
        if (is_free && earlier->unplaced == spawn.unplaced &&
            (best == spawns.end() || distance(*earlier) < distance(*best))) {
            best = earlier;
        }
    }
    if (best == spawns.end()) {
        return std::nullopt;
    }
    Spawn taken = std::move(*best);
    spawns.erase(best);
    return taken;
}

void LocalSpawns::add(const World& world, Spawn spawn) {
    constexpr std::int64_t ticks_retained = 600;
    // A timeline goes back further than a rollback, so this many are retained at any age.
    constexpr std::size_t count_retained = 4096;
    while (!world.rerunning && !spawns.empty() && spawns.back().tick > world.tick) {
        spawns.pop_back();
    }
    spawns.insert(std::ranges::upper_bound(spawns, spawn.tick, {}, &Spawn::tick), std::move(spawn));
    while (spawns.size() > count_retained && spawns.front().tick < world.tick - ticks_retained) {
        spawns.pop_front();
    }
}

void destroy_later_spawns(World& world) {
    auto* service = world.service<LocalSpawns>();
    while (service != nullptr && !service->spawns.empty() && service->spawns.back().tick > world.tick) {
        destroy_at_once(world, service->spawns.back().entities.front());
        service->spawns.pop_back();
    }
}

void take_back_later_spawns(World& world) {
    auto& spawns = world.ensure_service<LocalSpawns>().spawns;
    for (auto spawn = spawns.rbegin(); spawn != spawns.rend() && spawn->tick > world.tick; ++spawn) {
        spawn->is_undone = true;
    }
}

void destroy_unrepeated_spawns(World& world) {
    std::erase_if(world.ensure_service<LocalSpawns>().spawns, [&](const LocalSpawns::Spawn& spawn) {
        if (spawn.is_undone) {
            destroy_at_once(world, spawn.entities.front());
        }
        return spawn.is_undone;
    });
}

} // namespace cairn
