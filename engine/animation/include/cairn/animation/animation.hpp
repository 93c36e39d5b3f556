#pragma once

#include <cairn/world/world.hpp>

namespace cairn {

class JobPool;

/// Registers Animator and Socket, after `add_visuals`.
Status add_animation(World& world, JobPool& jobs);

/// Advances and poses every Animator by one tick, on the worker pool, then applies root motion and places the Sockets.
Status step_animation(World& world);

/// Sends `on_animation_event` and `on_animation_end` for the last step: by Animator, oldest first, then by layer and
/// time.
Status send_animation_events(World& world);

/// Puts the Sockets at their joints again, since scripts may change a pose after the step, or in a pause.
Status place_sockets(World& world);

/// Inside a `Frame`: shows each pose at `blend` from the tick before (0) to the last (1), with its Sockets.
void interpolate_animation(World& world, double blend);

} // namespace cairn
