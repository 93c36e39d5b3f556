#pragma once

#include <cairn/visuals/emitter.hpp>

namespace cairn {

/// The coefficients of the exact solution of dv/dt = gravity - drag * v over a time step, so that a particle's path
/// does not depend on the tick rate or the time scale.
struct MotionStep {
    MotionStep(double drag, double seconds);

    /// The position grows by `velocity * velocity_time + gravity * gravity_factor`.
    double velocity_time = 0;
    double gravity_factor = 0;
    /// The velocity becomes `velocity * damping + gravity * velocity_time`.
    double damping = 1;
};

/// In one pass, ages and moves the particles, removes those that have expired, and updates the bounds.
void integrate_particles(EmitterState& state, const Vec3& gravity, double drag, double dt);

/// Recomputes the bounds of the particles' positions and velocities.
void update_bounds(EmitterState& state);

} // namespace cairn
