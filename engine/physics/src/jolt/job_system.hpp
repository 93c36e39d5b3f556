#pragma once

#include "jolt.hpp"

#include <cairn/core/jobs.hpp>

#include <Jolt/Core/JobSystem.h>

namespace cairn {

/// Runs Jolt's jobs on the engine's pool. The thread that waits on a barrier runs them too.
std::unique_ptr<JPH::JobSystem> make_job_system(JobPool& pool);

} // namespace cairn
