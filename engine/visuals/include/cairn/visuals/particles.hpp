#pragma once

#include <cairn/world/world.hpp>

namespace cairn {

class JobPool;

Status add_particles(World& world, JobPool& jobs);

Status step_particles(World& world);

} // namespace cairn
