#include "particle_motion.hpp"

#include <xsimd/xsimd.hpp>

#include <cmath>

namespace cairn {
namespace {

/// A particle's position and age, or its velocity and lifetime.
using Lanes = xsimd::batch<float, xsimd::sse2>;
static_assert(offsetof(Particle, age) == 12 && offsetof(Particle, lifetime) == offsetof(Particle, velocity) + 12);

Lanes lanes_of(const glm::vec3& vector, double fourth) {
    return {vector.x, vector.y, vector.z, static_cast<float>(fourth)};
}

glm::vec3 vector_of(const Lanes& lanes) {
    return {lanes.get(0), lanes.get(1), lanes.get(2)};
}

struct BoundsAccumulator {
    void add(const Lanes& position, const Lanes& velocity) {
        lower = xsimd::min(lower, position);
        upper = xsimd::max(upper, position);
        speed = xsimd::max(speed, xsimd::abs(velocity));
    }

    Lanes lower{std::numeric_limits<float>::max()};
    Lanes upper{std::numeric_limits<float>::lowest()};
    Lanes speed{0.0F};
};

void store_bounds(EmitterState& state, BoundsAccumulator bounds) {
    state.bounds_min = vector_of(bounds.lower);
    state.bounds_max = vector_of(bounds.upper);
    state.max_speed = vector_of(bounds.speed);
}

} // namespace

MotionStep::MotionStep(double drag, double seconds) {
    const double x = drag * seconds;
    // The closed form tends to 0 / 0 for small x, so its Taylor series is used there.
    const double second_order = x < 1e-3 ? 0.5 - x / 6 + x * x / 24 : (std::exp(-x) - 1 + x) / (x * x);
    velocity_time = seconds * (1 - x * second_order);
    gravity_factor = seconds * seconds * second_order;
    damping = std::max(1 - drag * velocity_time, 0.0);
}

void integrate_particles(EmitterState& state, const Vec3& gravity, double drag, double dt) {
    // Prevents drag from slowing a particle to a denormal speed, on which arithmetic is a hundred times slower.
    constexpr double min_velocity_change = 1e-20;
    const MotionStep motion(drag, dt);
    const Lanes damping = lanes_of(Vec3(motion.damping), 1);
    const Lanes velocity_time = lanes_of(Vec3(motion.velocity_time), 0);
    const Lanes gained = lanes_of(gravity * motion.velocity_time + min_velocity_change, 0);
    const Lanes fallen = lanes_of(gravity * motion.gravity_factor, dt);
    const auto older = static_cast<float>(dt);
    BoundsAccumulator bounds;
    Particle* next = state.particles.data();
    for (const Particle& particle : state.particles) {
        if (particle.age + older < particle.lifetime) {
            const Lanes old_velocity = Lanes::load_unaligned(&particle.velocity.x);
            const Lanes position =
                Lanes::load_unaligned(&particle.position.x) + (old_velocity * velocity_time + fallen);
            const Lanes velocity = old_velocity * damping + gained;
            bounds.add(position, velocity);
            next->seed = particle.seed;
            position.store_unaligned(&next->position.x);
            velocity.store_unaligned(&next->velocity.x);
            ++next;
        }
    }
    state.particles.resize(next - state.particles.data());
    store_bounds(state, bounds);
}

void update_bounds(EmitterState& state) {
    BoundsAccumulator bounds;
    for (const Particle& particle : state.particles) {
        bounds.add(lanes_of(particle.position, 0), lanes_of(particle.velocity, 0));
    }
    store_bounds(state, bounds);
}

} // namespace cairn
