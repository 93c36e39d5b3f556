// The emitters' state in snapshots, saves and the state hash.
#include "particle_motion.hpp"
#include "particle_system.hpp"

#include <cairn/core/hash.hpp>
#include <cairn/schema/archive.hpp>

namespace cairn {
namespace {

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

/// Where the emitter's next trail starts. Empty if the entity has jumped since the last step.
std::optional<Vec3> trail_start(const World& world, Entity entity, const EmitterState& state) {
    return state.last_position && state.last_jump_count == world.transforms.teleport_stamp(entity) ? state.last_position
                                                                                                   : std::nullopt;
}

EmitterHeader header_of(Entity entity, const EmitterState& state, const std::optional<Vec3>& last_position) {
    return {entity,
            state.random.state,
            state.accumulator,
            state.elapsed,
            state.particles.empty() ? Vec3(0) : state.origin,
            last_position.value_or(Vec3(0)),
            last_position.has_value()};
}

/// The inverse of `header_of`. The particles must be in place already.
void apply_header(const World& world, const EmitterHeader& header, EmitterState& state) {
    state.origin = header.origin;
    state.random = {header.random};
    state.accumulator = header.accumulator;
    state.elapsed = header.elapsed;
    state.last_position = header.has_last_position != 0 ? std::optional(header.last_position) : std::nullopt;
    state.last_jump_count = world.transforms.teleport_stamp(header.entity);
    update_bounds(state);
}

void hash_emitters(World& world, Hasher& hasher) {
    hasher.add(particle_system_of(world).seeds.state);
    store_of<Particles>(world).each(Side::shared, [&](Entity entity, const Particles& part) {
        const std::span bytes = std::as_bytes(std::span(part.state.particles));
        hasher.add(header_of(entity, part.state, trail_start(world, entity, part.state)));
        hasher.add(hash_bytes({reinterpret_cast<const char*>(bytes.data()), bytes.size()}));
    });
}

struct ParticleSnapshot final : SystemSnapshot {
    Value to_value() const override {
        Archive archive;
        archive(seeds.state);
        for (const PartStore::Slot slot : layout->order) {
            const EmitterState& state = emitters[slot]->state;
            archive(header_of(layout->owners[slot], state, state.last_position), state.particles);
        }
        return archive.take_bytes();
    }

    Random seeds;
    std::shared_ptr<const PartStore::Layout> layout;
    SavedEmitters emitters;
};

/// The shared slots whose emitters may differ from `captured`, some of them more than once.
std::vector<PartStore::Slot> take_changed_slots(ParticleSystem& system, const PartStore& store) {
    const bool is_first = !system.deactivated.is_tracking();
    std::vector<PartStore::Slot> slots = system.deactivated.take();
    if (is_first) {
        store.each_slot(Side::shared, [&](PartStore::Slot slot) { slots.push_back(slot); });
    }
    for (const Emitter& emitter : system.active) {
        if (!emitter.entity.is_local()) {
            slots.push_back(store.slot_of(emitter.entity));
        }
    }
    return slots;
}

void remove_repeats(std::vector<PartStore::Slot>& slots) {
    std::ranges::sort(slots);
    slots.erase(std::ranges::unique(slots).begin(), slots.end());
}

Result<std::shared_ptr<const SystemSnapshot>> snapshot_emitters(World& world) {
    ParticleSystem& system = particle_system_of(world);
    NativeStore<Particles>& store = store_of<Particles>(world);
    std::vector<PartStore::Slot> slots = take_changed_slots(system, store);
    remove_repeats(slots);
    for (const PartStore::Slot slot : slots) {
        std::shared_ptr<SavedEmitter> saved;
        if (const Entity entity = store.owner(slot)) {
            const Particles& part = store.at(slot);
            saved = std::make_shared<SavedEmitter>(part.state, part.active_index.has_value());
            saved->state.last_position = trail_start(world, entity, part.state);
        }
        system.captured.edit(slot) = std::move(saved);
    }
    auto snapshot = std::make_shared<ParticleSnapshot>();
    snapshot->seeds = system.seeds;
    snapshot->layout = store.layout();
    snapshot->emitters = system.captured;
    return snapshot;
}

Status rewind_emitters(World& world, const SystemSnapshot& snapshot) {
    const auto& target = static_cast<const ParticleSnapshot&>(snapshot);
    ParticleSystem& system = particle_system_of(world);
    NativeStore<Particles>& store = store_of<Particles>(world);
    std::vector<PartStore::Slot> slots = take_changed_slots(system, store);
    system.captured.for_each_difference(target.emitters,
                                        [&](std::size_t slot) { slots.push_back(static_cast<PartStore::Slot>(slot)); });
    remove_repeats(slots);
    for (const PartStore::Slot slot : slots) {
        if (const SavedEmitter* saved = target.emitters[slot].get()) {
            const Self self{world, store.owner(slot)};
            EmitterState& state = store.at(slot).state = saved->state;
            state.last_jump_count = world.transforms.teleport_stamp(self.entity);
            (saved->is_active ? activate_emitter : deactivate_emitter)(self);
        }
    }
    system.deactivated.take();
    system.captured = target.emitters;
    system.seeds = target.seeds;
    return {};
}

Status restore_emitters(World& world, const SavedState& saved) {
    NativeStore<Particles>& store = store_of<Particles>(world);
    const auto* bytes = saved.state.get_if<std::string>();
    if (bytes == nullptr || !saved.is_same_build) {
        // The particles are lost, but an emitter must not repeat its burst.
        store.each(Side::shared, [](Entity /*entity*/, Particles& part) { part.state.elapsed = 0; });
        return {};
    }
    Archive archive(*bytes);
    archive(particle_system_of(world).seeds.state);
    store.each(Side::shared, [&](Entity entity, Particles& part) {
        EmitterHeader header;
        archive(header, part.state.particles);
        if (archive.expect(header.entity == entity && std::abs(header.accumulator) <= 1 &&
                           !std::isnan(header.elapsed))) {
            apply_header(world, header, part.state);
        }
    });
    return archive.finished() ? Status() : fail("its particles are damaged");
}

} // namespace

SaveHooks particle_save_hooks() {
    return {.name = "particles",
            .restore = restore_emitters,
            .hash = hash_emitters,
            .snapshot = snapshot_emitters,
            .rewind = rewind_emitters};
}

} // namespace cairn
