#pragma once

#include <cairn/visuals/emitter.hpp>

namespace cairn {

/// The exact solution of dv/dt = gravity - drag * v over some time, so that no tick rate or time scale changes a path.
struct Flight {
    Flight(double drag, double seconds);

    /// The position grows by `velocity * coast + gravity * fall`.
    double coast = 0;
    double fall = 0;
    /// The velocity becomes `velocity * kept + gravity * coast`.
    double kept = 1;
};

/// Ages and moves the particles, closes the gaps of those that end, and measures the rest, in one pass.
void fly(Swarm& swarm, const Vec3& gravity, double drag, double dt);

/// Works out `low`, `high` and `fastest`.
void measure(Swarm& swarm);

} // namespace cairn
