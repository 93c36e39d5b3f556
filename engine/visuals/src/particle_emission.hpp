// Emits an emitter's particles and steps them.
#pragma once

#include <cairn/visuals/emitter.hpp>

namespace cairn {

/// An emitter's transform in world space.
struct EmitterTransform {
    Vec3 position{0};
    Quat rotation = no_rotation;
    /// Includes the scale, which stretches the emitter's shape.
    Mat3 axes{1};
    std::uint32_t jumps = 0;
};

EmitterTransform emitter_transform(World& world, Entity entity);

/// Moves, removes and emits one emitter's particles. It touches nothing else, so any thread may call it.
void step_emitter(Particles& part, const EmitterTransform& transform, double dt);

/// Emits particles of age zero, up to the emitter's `limit`. `position` and `direction` are in world space.
void emit_burst(Particles& part, const EmitterTransform& transform, int count, const std::optional<Vec3>& position = {},
                const std::optional<Vec3>& direction = {});

/// Converts the particles to the other space, without moving them in the world.
void change_space(EmitterState& state, ParticleSpace space, const EmitterTransform& transform);

/// Whether another step would change anything.
bool has_work(const Particles& part);

} // namespace cairn
