#pragma once

#include <cairn/world/world.hpp>

namespace cairn {

class JobPool;

/// Registers Particles.
Status add_particles(World& world, JobPool& jobs);

/// By `world.dt`, after everything else has moved.
Status step_particles(World& world);

} // namespace cairn
