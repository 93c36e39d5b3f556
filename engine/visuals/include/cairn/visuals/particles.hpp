#pragma once

#include <cairn/world/world.hpp>

namespace cairn {

class JobPool;

/// Registers Particles.
Status add_particles(World& world, JobPool& jobs);

/// Advances the particles by `world.dt`. It runs after everything else has moved.
Status step_particles(World& world);

} // namespace cairn
