// The particle system of a world: the list of active emitters, their step, and their saved state.
#include <cairn/visuals/particles.hpp>

#include "particle_emission.hpp"
#include "particle_motion.hpp"

#include <cairn/core/hash.hpp>
#include <cairn/core/jobs.hpp>
#include <cairn/schema/archive.hpp>
#include <cairn/world/native_part.hpp>

namespace cairn {
namespace {

struct ParticleSystem {
    JobPool& jobs;
    Random seeds;
    std::vector<Emitter> active;
    // Scratch buffers, reused from tick to tick.
    std::vector<EmitterTransform> transforms;
    std::vector<Entity> ended;
};

ParticleSystem& particle_system_of(const World& world) {
    return *world.service<ParticleSystem>();
}

/// An emitter's state without its particles. It is hashed and saved byte for byte, so it has no padding, and values
/// that can no longer have an effect are zero.
struct EmitterHeader {
    Entity entity;
    std::uint64_t random = 0;
    double accumulator = 0;
    double elapsed = 0;
    Vec3 origin{0};
    Vec3 last_position{0};
    std::uint64_t has_last_position = 0;
};

} // namespace

template <>
inline constexpr bool is_bitwise_serializable<EmitterHeader> = true;
template <>
inline constexpr bool is_bitwise_serializable<Particle> = true;

namespace {

EmitterHeader header_of(World& world, Entity entity, const EmitterState& state) {
    const bool has_last_position = state.last_position && state.last_jump_count == jump_count(world, entity);
    return {entity,
            state.random.state,
            state.accumulator,
            state.elapsed,
            state.particles.empty() ? Vec3(0) : state.origin,
            has_last_position ? *state.last_position : Vec3(0),
            has_last_position};
}

void hash_emitters(World& world, Hasher& hasher) {
    hasher.add(particle_system_of(world).seeds.state);
    store_of<Particles>(world).each([&](Entity entity, const Particles& part) {
        const std::span bytes = std::as_bytes(std::span(part.state.particles));
        hasher.add(header_of(world, entity, part.state));
        hasher.add(hash_bytes({reinterpret_cast<const char*>(bytes.data()), bytes.size()}));
    });
}

/// The inverse of `header_of`. The particles must be in place already.
void apply_header(const World& world, const EmitterHeader& header, EmitterState& state) {
    state.origin = header.origin;
    state.random = {header.random};
    state.accumulator = header.accumulator;
    state.elapsed = header.elapsed;
    state.last_position = header.has_last_position != 0 ? std::optional(header.last_position) : std::nullopt;
    state.last_jump_count = jump_count(world, header.entity);
    update_bounds(state);
}

void serialize_emitters(Archive& archive, World& world) {
    NativeStore<Particles>& store = store_of<Particles>(world);
    std::vector<EmitterHeader> headers;
    if (!archive.is_reading()) {
        store.each(
            [&](Entity entity, const Particles& part) { headers.push_back(header_of(world, entity, part.state)); });
    }
    archive(particle_system_of(world).seeds.state, headers);
    for (const EmitterHeader& header : headers) {
        Particles* part = world.entities.exists(header.entity) ? store.find(header.entity) : nullptr;
        if (part == nullptr || !(std::abs(header.accumulator) <= 1) || std::isnan(header.elapsed)) {
            archive.expect(false);
            return;
        }
        archive(part->state.particles);
        if (archive.is_reading()) {
            apply_header(world, header, part->state);
        }
    }
}

Result<Value> save_emitters(World& world) {
    Archive archive;
    serialize_emitters(archive, world);
    return archive.take_bytes();
}

Status restore_emitters(World& world, const SavedState& saved) {
    const auto* bytes = saved.state.get_if<std::string>();
    if (bytes == nullptr || !saved.is_same_build) {
        // The particles are lost, but an emitter must not repeat its burst.
        store_of<Particles>(world).each([](Entity /*entity*/, Particles& part) { part.state.elapsed = 0; });
        return {};
    }
    Archive archive(*bytes);
    serialize_emitters(archive, world);
    return archive.finished() ? Status() : fail("its particles are damaged");
}

/// Deactivates the emitters that have no more work, and destroys those among them that have `destroy_at_end`.
void deactivate_idle(World& world, ParticleSystem& system) {
    system.ended.clear();
    for (std::size_t index = system.active.size(); index-- > 0;) {
        if (const auto [entity, part] = system.active[index]; !has_work(*part)) {
            deactivate_emitter(world, *part);
            if (part->destroy_at_end) {
                system.ended.push_back(entity);
            }
        }
    }
    // Sorted, because the order of destruction decides later handles and the order of `active` is not saved.
    std::ranges::sort(system.ended, {}, [&](Entity entity) { return world.entities.serial(entity); });
    for (const Entity entity : system.ended) {
        destroy(world, entity);
    }
}

} // namespace

Status add_particles(World& world, JobPool& jobs) {
    // Derived from the world's seed, without advancing the world's generator.
    world.add_service<ParticleSystem>(jobs, Random{Random{~world.random.state}.next_bits()});
    world.save_hooks.push_back(
        {.name = "particles", .save = save_emitters, .restore = restore_emitters, .hash = hash_emitters});
    return register_part<Particles>(world, {.built_in = true});
}

Status step_particles(World& world) {
    // Stepping fewer particles than this takes less time than waking a worker.
    constexpr std::size_t min_parallel_particles = 200'000;
    ParticleSystem& system = particle_system_of(world);
    system.transforms.clear();
    std::size_t total = 0;
    for (const auto& [entity, part] : system.active) {
        system.transforms.push_back(emitter_transform(world, entity));
        total += part->state.particles.size();
    }
    const auto step = [&](std::size_t index) {
        step_emitter(*system.active[index].part, system.transforms[index], world.dt);
    };
    if (total >= min_parallel_particles) {
        system.jobs.for_each(system.active.size(), step);
    } else {
        for (std::size_t index = 0; index < system.active.size(); ++index) {
            step(index);
        }
    }
    deactivate_idle(world, system);
    return {};
}

void activate_emitter(const Self& self) {
    NativeStore<Particles>& store = store_of<Particles>(self.world);
    const PartStore::Slot slot = store.slot_of(self.entity);
    if (Particles& part = store.at(slot); !part.active_index && store.stage(slot) == PartStore::Stage::started) {
        std::vector<Emitter>& active = particle_system_of(self.world).active;
        part.active_index = active.size();
        active.emplace_back(self.entity, &part);
    }
}

void deactivate_emitter(World& world, Particles& part) {
    if (part.active_index) {
        std::vector<Emitter>& active = particle_system_of(world).active;
        active[*part.active_index] = active.back();
        active.back().part->active_index = part.active_index;
        active.pop_back();
        part.active_index.reset();
    }
}

std::uint64_t next_emitter_seed(World& world) {
    return particle_system_of(world).seeds.next_bits();
}

std::span<const Emitter> active_emitters(const World& world) {
    const ParticleSystem* system = world.service<ParticleSystem>();
    return system != nullptr ? system->active : std::span<const Emitter>();
}

} // namespace cairn
