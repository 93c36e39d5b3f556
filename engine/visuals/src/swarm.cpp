#include "swarm.hpp"

#include "flight.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace cairn {
namespace {

Vec3 gravity_of(const Particles& part, const Nozzle& nozzle) {
    return part.space == ParticleSpace::local ? glm::conjugate(nozzle.rotation) * part.gravity : part.gravity;
}

/// Uniform in [-1, 1).
double either_way(Random& random) {
    return 2 * random.next() - 1;
}

/// Uniform over the cap of the unit sphere about +Y that reaches down to this height (Archimedes' hat-box theorem).
Vec3 on_cap(Random& random, double lowest) {
    const double y = glm::mix(1.0, lowest, random.next());
    const double across = std::sqrt(std::max(1 - y * y, 0.0));
    const double angle = std::numbers::pi * either_way(random);
    return {across * std::cos(angle), y, across * std::sin(angle)};
}

Vec3 in_box(Random& random, const Vec3& size, bool hollow) {
    Vec3 point{either_way(random), either_way(random), either_way(random)};
    if (hollow) {
        // Onto a face, each as likely as it is large.
        const Vec3 areas(size.y * size.z, size.x * size.z, size.x * size.y);
        const double pick = random.next() * (areas.x + areas.y + areas.z);
        const int axis = pick < areas.x ? 0 : pick < areas.x + areas.y ? 1 : 2;
        point[axis] = std::copysign(1.0, point[axis]);
    }
    return point * size / 2.0;
}

/// Uniform over its volume or area, or if it is hollow over its outside.
Vec3 in_shape(Random& random, const EmitterShape& shape) {
    if (shape.type == EmitterShapeType::box) {
        return in_box(random, shape.size, shape.hollow);
    }
    // The greatest of n uniform numbers is distributed as the n-th root of one.
    const bool is_sphere = shape.type == EmitterShapeType::sphere;
    const double reach = shape.hollow ? 1 : std::max({random.next(), random.next(), is_sphere ? random.next() : 0});
    if (is_sphere) {
        return on_cap(random, -1) * (reach * shape.radius);
    }
    const double angle = std::numbers::pi * either_way(random);
    return Vec3(std::cos(angle), 0, std::sin(angle)) * (reach * shape.radius);
}

/// Turns +Y to a direction that is not zero (Duff et al., "Building an Orthonormal Basis, Revisited", 2017).
Mat3 axes_about(const Vec3& direction) {
    const Vec3 up = glm::normalize(direction);
    const double sign = std::copysign(1.0, up.z);
    const double a = -1 / (sign + up.z);
    const double b = up.x * up.y * a;
    return {Vec3(1 + sign * up.x * up.x * a, sign * b, -sign * up.x), up, Vec3(b, sign + up.y * up.y * a, -up.y)};
}

bool is_zero(const Vec3& vector) {
    return glm::dot(vector, vector) < 1e-24;
}

/// Gives birth to particles. All of its members are in the swarm's own space.
class Nursery {
public:
    Nursery(Particles& part, const Nozzle& nozzle)
        : part_(part), swarm_(part.swarm), local_(part.space == ParticleSpace::local),
          to_swarm_(local_ ? glm::conjugate(nozzle.rotation) : no_rotation),
          shape_axes_(glm::mat3_cast(to_swarm_) * nozzle.axes), gravity_(gravity_of(part, nozzle)),
          lowest_(std::cos(glm::radians(part.spread_degrees))) {
        if (!local_) {
            keep_origin_near(nozzle.position);
        }
        origin_ = local_ ? nozzle.position : swarm_.origin;
        aim(nozzle.rotation * part.direction);
    }

    /// In the world. Zero is away from the middle of the shape.
    void aim(const Vec3& direction) {
        aim_ = is_zero(direction) ? std::nullopt : std::optional(axes_about(to_swarm_ * direction));
    }

    bool has_room() const { return std::ssize(swarm_.particles) < part_.limit; }

    /// One that left `place` in the world so long ago, unless it has ended since.
    void add(const Vec3& place, double age, const Vec3& carried = Vec3(0)) {
        constexpr double shortest_life = 1e-4;
        Random& random = swarm_.random;
        const double lifetime =
            std::max(part_.lifetime * (1 + part_.variation.lifetime * either_way(random)), shortest_life);
        if (age >= lifetime) {
            return;
        }
        const Vec3 offset = part_.shape ? shape_axes_ * in_shape(random, *part_.shape) : Vec3(0);
        const Vec3 heading = aim_              ? *aim_ * on_cap(random, lowest_)
                             : is_zero(offset) ? on_cap(random, -1)
                                               : axes_about(offset) * on_cap(random, lowest_);
        const Vec3 velocity = heading * (part_.speed * (1 + part_.variation.speed * either_way(random))) + carried;
        const Flight flight(part_.drag, age);
        const Particle particle{
            .position = to_swarm_ * (place - origin_) + offset + velocity * flight.coast + gravity_ * flight.fall,
            .age = static_cast<float>(age),
            .velocity = velocity * flight.kept + gravity_ * flight.coast,
            .lifetime = static_cast<float>(lifetime),
            .seed = static_cast<std::uint32_t>(random.next_bits()),
        };
        const bool is_first = swarm_.particles.empty();
        swarm_.low = is_first ? particle.position : glm::min(swarm_.low, particle.position);
        swarm_.high = is_first ? particle.position : glm::max(swarm_.high, particle.position);
        swarm_.fastest = glm::max(swarm_.fastest, glm::abs(particle.velocity));
        swarm_.particles.push_back(particle);
    }

    /// What the rate gives in the first `seconds` of the last `span`, each at its own moment, while the emitter went
    /// straight from one place to the other. So a fast one leaves an even trail.
    void add_stream(const Vec3& from, const Vec3& to, double span, double seconds) {
        // So that a rate of one a tick does not skip a tick by rounding.
        constexpr double rounding = 1e-9;
        const double owed = swarm_.owed;
        const double due = std::floor(owed + part_.rate * seconds + rounding);
        swarm_.owed += part_.rate * seconds - due;
        const int tries = static_cast<int>(std::min<double>(due, part_.limit));
        const Vec3 carried = local_ ? Vec3(0) : (to - from) * (part_.inherit_velocity / span);
        for (int number = 1; number <= tries && has_room(); ++number) {
            const double moment = std::min((number * due / tries - owed) / part_.rate, span);
            add(from + (to - from) * (moment / span), span - moment, carried);
        }
    }

private:
    void keep_origin_near(const Vec3& place) {
        // A float is good to 0.03 mm this far out.
        constexpr double farthest = 256;
        if (swarm_.particles.empty() || glm::distance(place, swarm_.origin) > farthest) {
            for (Particle& particle : swarm_.particles) {
                particle.position = Vec3(particle.position) + (swarm_.origin - place);
            }
            swarm_.origin = place;
            measure(swarm_);
        }
    }

    const Particles& part_;
    Swarm& swarm_;
    bool local_;
    Quat to_swarm_;
    Mat3 shape_axes_;
    Vec3 gravity_;
    /// The cosine of the spread.
    double lowest_;
    Vec3 origin_{0};
    std::optional<Mat3> aim_;
};

} // namespace

std::uint32_t jumps_of(const World& world, Entity entity) {
    std::uint32_t jumps = 0;
    for (Entity each = entity; each; each = world.hierarchy.parent(each)) {
        jumps += world.transforms.jumps(each);
    }
    return jumps;
}

Nozzle nozzle_of(World& world, Entity entity) {
    const Affine& transform = world.transforms.world(entity);
    return {transform[3], world.transforms.world_rotation(entity), Mat3(transform), jumps_of(world, entity)};
}

void step_swarm(Particles& part, const Nozzle& nozzle, double dt) {
    Swarm& swarm = part.swarm;
    if (part.emitting && swarm.elapsed < 0) {
        swarm.elapsed = 0;
        if (const double longest = part.lifetime * (1 + part.variation.lifetime); part.prewarm) {
            Nursery(part, nozzle).add_stream(nozzle.position, nozzle.position, longest, longest);
        }
        emit_at_once(part, nozzle, part.burst);
    }
    fly(swarm, gravity_of(part, nozzle), part.drag, dt);
    if (part.emitting && has_work(part)) {
        const bool moved_smoothly = swarm.last_place && swarm.last_jumps == nozzle.jumps;
        const bool trails = moved_smoothly && part.space == ParticleSpace::world;
        const double left = part.duration ? std::max(*part.duration - swarm.elapsed, 0.0) : dt + 1;
        Nursery(part, nozzle)
            .add_stream(trails ? *swarm.last_place : nozzle.position, nozzle.position, dt, std::min(dt, left));
        swarm.elapsed += dt;
        part.was_emitting = part.emitting = left > dt * (1 + 1e-9);
    }
    // One that has no work is not stepped, and so cannot know where it has been.
    swarm.last_place = has_work(part) ? std::optional(nozzle.position) : std::nullopt;
    swarm.last_jumps = nozzle.jumps;
}

void emit_at_once(Particles& part, const Nozzle& nozzle, int count, const std::optional<Vec3>& position,
                  const std::optional<Vec3>& direction) {
    Nursery nursery(part, nozzle);
    if (direction) {
        nursery.aim(*direction);
    }
    for (int made = 0; made < count && nursery.has_room(); ++made) {
        nursery.add(position.value_or(nozzle.position), 0);
    }
}

void change_space(Swarm& swarm, ParticleSpace space, const Nozzle& nozzle) {
    const bool to_local = space == ParticleSpace::local;
    const Quat turn = to_local ? glm::conjugate(nozzle.rotation) : nozzle.rotation;
    const Vec3 shift = to_local ? swarm.origin - nozzle.position : Vec3(0);
    for (Particle& particle : swarm.particles) {
        particle.position = turn * (Vec3(particle.position) + shift);
        particle.velocity = turn * Vec3(particle.velocity);
    }
    swarm.space = space;
    swarm.origin = to_local ? Vec3(0) : nozzle.position;
    measure(swarm);
}

bool has_work(const Particles& part) {
    return !part.swarm.particles.empty() ||
           (part.emitting && (part.rate > 0 || part.duration || part.swarm.elapsed < 0));
}

} // namespace cairn
