// The particle system of a world: the list of active emitters, and their step.
#include <cairn/visuals/particles.hpp>

#include "particle_system.hpp"

#include <cairn/core/jobs.hpp>

namespace cairn {
namespace {

/// Deactivates the stepped emitters that have no more work, and destroys those among them that have `destroy_at_end`.
void finish_emitters(World& world, ParticleSystem& system) {
    NativeStore<Particles>& store = store_of<Particles>(world);
    system.ended.clear();
    for (const auto& [entity, part] : system.stepped) {
        // The step clears `emitting` at the end of the duration.
        if (part->duration && !part->emitting) {
            store.mark_state_changed(store.slot_of(entity));
        }
        if (!has_work(*part)) {
            deactivate_emitter({world, entity});
            if (part->destroy_at_end) {
                system.ended.push_back(entity);
            }
        }
    }
    // Sorted, because the order of destruction decides later handles and the order of `active` is not saved.
    std::ranges::sort(system.ended, {}, [&](Entity entity) { return world.entities.serial(entity); });
    for (const Entity entity : system.ended) {
        // A local one ends for good, even in a tick that is taken back.
        const AccessScope scope(world, entity.side());
        destroy(world, entity);
    }
}

} // namespace

Status add_particles(World& world, JobPool& jobs) {
    // Derived from the world's seed, without advancing the world's generator.
    Random source{~world.random.state};
    const Random seeds{source.next_bits()};
    world.add_service<ParticleSystem>(jobs, seeds, Random{source.next_bits()});
    world.save_hooks.push_back(particle_save_hooks());
    return register_part<Particles>(world, {.built_in = true, .marks_changes = true});
}

Status step_particles(World& world) {
    // Stepping fewer particles than this takes less time than waking a worker.
    constexpr std::size_t min_parallel_particles = 200'000;
    ParticleSystem& system = particle_system_of(world);
    if (system.active.empty()) {
        return {};
    }
    system.stepped.clear();
    system.transforms.clear();
    std::size_t total = 0;
    for (const Emitter& emitter : system.active) {
        if (!world.rerunning || !emitter.entity.is_local()) {
            system.stepped.push_back(emitter);
            system.transforms.push_back(emitter_transform(world, emitter.entity));
            total += emitter.part->state.particles.size();
        }
    }
    const auto step = [&](std::size_t index) {
        step_emitter(*system.stepped[index].part, system.transforms[index], world.dt);
    };
    if (total >= min_parallel_particles) {
        system.jobs.for_each(system.stepped.size(), step);
    } else {
        for (std::size_t index = 0; index < system.stepped.size(); ++index) {
            step(index);
        }
    }
    finish_emitters(world, system);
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

void deactivate_emitter(const Self& self) {
    ParticleSystem& system = particle_system_of(self.world);
    NativeStore<Particles>& store = store_of<Particles>(self.world);
    const PartStore::Slot slot = store.slot_of(self.entity);
    system.deactivated.mark(slot);
    if (Particles& part = store.at(slot); part.active_index) {
        system.active[*part.active_index] = system.active.back();
        system.active.back().part->active_index = part.active_index;
        system.active.pop_back();
        part.active_index.reset();
    }
}

std::uint64_t next_emitter_seed(World& world, Side side) {
    ParticleSystem& system = particle_system_of(world);
    return (side == Side::shared ? system.seeds : system.local_seeds).next_bits();
}

std::span<const Emitter> active_emitters(const World& world) {
    const ParticleSystem* system = world.service<ParticleSystem>();
    return system != nullptr ? system->active : std::span<const Emitter>();
}

} // namespace cairn
