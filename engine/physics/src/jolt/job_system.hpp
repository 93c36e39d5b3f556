#pragma once

#include "jolt.hpp"

#include <cairn/core/jobs.hpp>

#include <Jolt/Core/JobSystem.h>
#include <Jolt/Physics/PhysicsSystem.h>

namespace cairn {

/// Runs the jobs of a system's steps on the engine's pool, one step at a time. The thread that waits on a barrier runs
/// them too.
std::unique_ptr<JPH::JobSystem> make_job_system(JobPool& pool, JPH::PhysicsSystem& system);

} // namespace cairn
