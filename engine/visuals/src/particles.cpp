#include <cairn/visuals/particles.hpp>

#include "flight.hpp"
#include "swarm.hpp"

#include <cairn/core/bytes.hpp>
#include <cairn/core/hash.hpp>
#include <cairn/core/jobs.hpp>
#include <cairn/world/native_part.hpp>

namespace cairn {
namespace {

struct Emitters {
    JobPool& jobs;
    Random seeds;
    std::vector<Emitter> active;
    // Only memory, kept from tick to tick.
    std::vector<Nozzle> nozzles;
    std::vector<Entity> ended;
};

Emitters& emitters_of(const World& world) {
    return *world.service<Emitters>();
}

/// All of a swarm's state but its particles, with no padding, and nothing in it that cannot matter any more.
struct SwarmHead {
    Entity entity;
    std::uint64_t random = 0;
    double owed = 0;
    double elapsed = 0;
    Vec3 origin{0};
    Vec3 last_place{0};
    std::uint64_t has_last_place = 0;
};

SwarmHead head_of(World& world, Entity entity, const Swarm& swarm) {
    const bool has_last_place = swarm.last_place && swarm.last_jumps == jumps_of(world, entity);
    return {entity,
            swarm.random.state,
            swarm.owed,
            swarm.elapsed,
            swarm.particles.empty() ? Vec3(0) : swarm.origin,
            has_last_place ? *swarm.last_place : Vec3(0),
            has_last_place};
}

void hash_swarms(World& world, Hasher& hasher) {
    hasher.add(emitters_of(world).seeds.state);
    store_of<Particles>(world).each([&](Entity entity, const Particles& part) {
        const std::span bytes = std::as_bytes(std::span(part.swarm.particles));
        hasher.add(head_of(world, entity, part.swarm));
        hasher.add(hash_bytes({reinterpret_cast<const char*>(bytes.data()), bytes.size()}));
    });
}

Result<Value> save_swarms(World& world) {
    ByteWriter writer;
    writer.put(emitters_of(world).seeds.state);
    store_of<Particles>(world).each([&](Entity entity, const Particles& part) {
        writer.put(head_of(world, entity, part.swarm));
        writer.put_all(part.swarm.particles);
    });
    return std::move(writer.bytes);
}

Status restore_swarms(World& world, const SavedState& saved) {
    NativeStore<Particles>& store = store_of<Particles>(world);
    const auto* bytes = saved.state.get_if<std::string>();
    if (bytes == nullptr || !saved.exact) {
        // The particles are lost, but what had burst must not burst again.
        store.each([](Entity /*entity*/, Particles& part) { part.swarm.elapsed = 0; });
        return {};
    }
    ByteReader reader(*bytes);
    emitters_of(world).seeds = {reader.get<std::uint64_t>()};
    while (reader.left() > 0) {
        const auto head = reader.get<SwarmHead>();
        Particles* part = world.entities.exists(head.entity) ? store.find(head.entity) : nullptr;
        if (part == nullptr || !(std::abs(head.owed) <= 1) || std::isnan(head.elapsed)) {
            reader.refuse();
            break;
        }
        part->swarm = {.particles = reader.get_all<Particle>(),
                       .space = part->space,
                       .origin = head.origin,
                       .random = {head.random},
                       .owed = head.owed,
                       .elapsed = head.elapsed,
                       .last_place = head.has_last_place != 0 ? std::optional(head.last_place) : std::nullopt,
                       .last_jumps = jumps_of(world, head.entity)};
        measure(part->swarm);
    }
    return reader.ok() ? Status() : fail("its particles are damaged");
}

/// Puts those that have no more work to rest, and destroys those that asked for it.
void end_idle(World& world, Emitters& emitters) {
    emitters.ended.clear();
    for (std::size_t place = emitters.active.size(); place-- > 0;) {
        if (const auto [entity, part] = emitters.active[place]; !has_work(*part)) {
            rest_emitter(world, *part);
            if (part->destroy_at_end) {
                emitters.ended.push_back(entity);
            }
        }
    }
    // The order of destruction decides later handles, and that of `active` is not saved.
    std::ranges::sort(emitters.ended, {}, [&](Entity entity) { return world.entities.serial(entity); });
    for (const Entity entity : emitters.ended) {
        destroy(world, entity);
    }
}

} // namespace

Status add_particles(World& world, JobPool& jobs) {
    // From the world's seed, without drawing on its generator.
    world.add_service<Emitters>(jobs, Random{Random{~world.random.state}.next_bits()});
    world.save_hooks.push_back(
        {.name = "particles", .save = save_swarms, .restore = restore_swarms, .hash = hash_swarms});
    return register_part<Particles>(world, {.built_in = true});
}

Status step_particles(World& world) {
    // Fewer are done sooner than a worker wakes.
    constexpr std::size_t worth_sharing = 200'000;
    Emitters& emitters = emitters_of(world);
    emitters.nozzles.clear();
    std::size_t total = 0;
    for (const auto& [entity, part] : emitters.active) {
        emitters.nozzles.push_back(nozzle_of(world, entity));
        total += part->swarm.particles.size();
    }
    const auto step = [&](std::size_t place) {
        step_swarm(*emitters.active[place].part, emitters.nozzles[place], world.dt);
    };
    if (total >= worth_sharing) {
        emitters.jobs.for_each(emitters.active.size(), step);
    } else {
        for (std::size_t place = 0; place < emitters.active.size(); ++place) {
            step(place);
        }
    }
    end_idle(world, emitters);
    return {};
}

void wake_emitter(const Self& self) {
    NativeStore<Particles>& store = store_of<Particles>(self.world);
    const PartStore::Slot slot = store.slot_of(self.entity);
    if (Particles& part = store.at(slot); !part.place && store.stage(slot) == PartStore::Stage::started) {
        std::vector<Emitter>& active = emitters_of(self.world).active;
        part.place = active.size();
        active.emplace_back(self.entity, &part);
    }
}

void rest_emitter(World& world, Particles& part) {
    if (part.place) {
        std::vector<Emitter>& active = emitters_of(world).active;
        active[*part.place] = active.back();
        active.back().part->place = part.place;
        active.pop_back();
        part.place.reset();
    }
}

std::uint64_t next_emitter_seed(World& world) {
    return emitters_of(world).seeds.next_bits();
}

std::span<const Emitter> active_emitters(const World& world) {
    const Emitters* emitters = world.service<Emitters>();
    return emitters != nullptr ? emitters->active : std::span<const Emitter>();
}

} // namespace cairn
