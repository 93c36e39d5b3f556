#include "flight.hpp"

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

struct Extremes {
    void add(const Lanes& position, const Lanes& velocity) {
        low = xsimd::min(low, position);
        high = xsimd::max(high, position);
        fastest = xsimd::max(fastest, xsimd::abs(velocity));
    }

    Lanes low{std::numeric_limits<float>::max()};
    Lanes high{std::numeric_limits<float>::lowest()};
    Lanes fastest{0.0F};
};

void keep(Swarm& swarm, Extremes extremes) {
    swarm.low = vector_of(extremes.low);
    swarm.high = vector_of(extremes.high);
    swarm.fastest = vector_of(extremes.fastest);
}

} // namespace

Flight::Flight(double drag, double seconds) {
    const double x = drag * seconds;
    // The closed form divides nothing by nothing at first, so there its series is used.
    const double second_order = x < 1e-3 ? 0.5 - x / 6 + x * x / 24 : (std::exp(-x) - 1 + x) / (x * x);
    coast = seconds * (1 - x * second_order);
    fall = seconds * seconds * second_order;
    kept = std::max(1 - drag * coast, 0.0);
}

void fly(Swarm& swarm, const Vec3& gravity, double drag, double dt) {
    // Keeps drag from slowing a particle to a denormal speed, which takes a processor a hundred times as long.
    constexpr double least_gain = 1e-20;
    const Flight flight(drag, dt);
    const Lanes kept = lanes_of(Vec3(flight.kept), 1);
    const Lanes coast = lanes_of(Vec3(flight.coast), 0);
    const Lanes gained = lanes_of(gravity * flight.coast + least_gain, 0);
    const Lanes fallen = lanes_of(gravity * flight.fall, dt);
    const auto older = static_cast<float>(dt);
    Extremes extremes;
    Particle* next = swarm.particles.data();
    for (const Particle& particle : swarm.particles) {
        if (particle.age + older < particle.lifetime) {
            const Lanes old_velocity = Lanes::load_unaligned(&particle.velocity.x);
            const Lanes position = Lanes::load_unaligned(&particle.position.x) + (old_velocity * coast + fallen);
            const Lanes velocity = old_velocity * kept + gained;
            extremes.add(position, velocity);
            next->seed = particle.seed;
            position.store_unaligned(&next->position.x);
            velocity.store_unaligned(&next->velocity.x);
            ++next;
        }
    }
    swarm.particles.resize(next - swarm.particles.data());
    keep(swarm, extremes);
}

void measure(Swarm& swarm) {
    Extremes extremes;
    for (const Particle& particle : swarm.particles) {
        extremes.add(lanes_of(particle.position, 0), lanes_of(particle.velocity, 0));
    }
    keep(swarm, extremes);
}

} // namespace cairn
