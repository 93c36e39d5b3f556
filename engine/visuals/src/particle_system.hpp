#pragma once

#include "particle_emission.hpp"

#include <cairn/core/paged_array.hpp>

namespace cairn {

class JobPool;

/// An emitter's state in a snapshot.
struct SavedEmitter {
    /// It has a `last_position` only if the entity had not jumped since.
    EmitterState state;
    bool is_active = false;
};

/// By slot. Null for a free one.
using SavedEmitters = PagedArray<std::shared_ptr<const SavedEmitter>>;

/// Whatever changes an emitter's state activates it, so only the active emitters and those in `deactivated` can differ
/// from `captured`.
struct ParticleSystem {
    JobPool& jobs;
    Random seeds;
    Random local_seeds;
    std::vector<Emitter> active;
    /// As of the last snapshot or rewind.
    SavedEmitters captured;
    /// The slots of the emitters that were deactivated since then.
    DirtySet deactivated;
    // Scratch buffers, reused from tick to tick.
    std::vector<Emitter> stepped;
    std::vector<EmitterTransform> transforms;
    std::vector<Entity> ended;
};

inline ParticleSystem& particle_system_of(const World& world) {
    return *world.service<ParticleSystem>();
}

/// Adds a started part to the list of emitters that are stepped.
void activate_emitter(const Self& self);
void deactivate_emitter(const Self& self);

/// A seed for a new emitter's generator. Each side's seeds come from a generator that nothing else uses.
std::uint64_t next_emitter_seed(World& world, Side side);

/// Snapshots, saves and hashes the shared emitters.
SaveHooks particle_save_hooks();

} // namespace cairn
