#pragma once

#include <cairn/visuals/emitter.hpp>

namespace cairn {

/// Where an emitter stands in the world.
struct Nozzle {
    Vec3 position{0};
    Quat rotation = no_rotation;
    /// With the scale, which stretches the shape.
    Mat3 axes{1};
    std::uint32_t jumps = 0;
};

/// Changes when the entity or an ancestor jumps.
std::uint32_t jumps_of(const World& world, Entity entity);
Nozzle nozzle_of(World& world, Entity entity);

/// Moves, ends and gives birth to one emitter's particles. It touches nothing else, so any thread may call it.
void step_swarm(Particles& part, const Nozzle& nozzle, double dt);

/// Adds particles of age zero, as far as there is room. `position` and `direction` are in the world.
void emit_at_once(Particles& part, const Nozzle& nozzle, int count, const std::optional<Vec3>& position = {},
                  const std::optional<Vec3>& direction = {});

/// To the other one. The particles stay where they are in the world.
void change_space(Swarm& swarm, ParticleSpace space, const Nozzle& nozzle);

/// Whether another step would change anything.
bool has_work(const Particles& part);

/// Puts a started part among those that are stepped.
void wake_emitter(const Self& self);
void rest_emitter(World& world, Particles& part);

/// For a new emitter's generator. They come from one of the world's that nothing else draws on.
std::uint64_t next_emitter_seed(World& world);

} // namespace cairn
