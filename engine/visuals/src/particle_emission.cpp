#include "particle_emission.hpp"

#include "particle_motion.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace cairn {
namespace {

Vec3 gravity_of(const Particles& part, const EmitterTransform& transform) {
    return part.space == ParticleSpace::local ? glm::conjugate(transform.rotation) * part.gravity : part.gravity;
}

/// Uniform in [-1, 1).
double random_signed(Random& random) {
    return 2 * random.next() - 1;
}

/// Uniform over the cap of the unit sphere about +Y that reaches down to `min_y` (Archimedes' hat-box theorem).
Vec3 random_on_cap(Random& random, double min_y) {
    const double y = glm::mix(1.0, min_y, random.next());
    const double across = std::sqrt(std::max(1 - y * y, 0.0));
    const double angle = std::numbers::pi * random_signed(random);
    return {across * std::cos(angle), y, across * std::sin(angle)};
}

Vec3 random_in_box(Random& random, const Vec3& size, bool hollow) {
    Vec3 point{random_signed(random), random_signed(random), random_signed(random)};
    if (hollow) {
        // Moves the point onto a face, chosen with a probability in proportion to its area.
        const Vec3 areas(size.y * size.z, size.x * size.z, size.x * size.y);
        const double pick = random.next() * (areas.x + areas.y + areas.z);
        const int axis = pick < areas.x ? 0 : pick < areas.x + areas.y ? 1 : 2;
        point[axis] = std::copysign(1.0, point[axis]);
    }
    return point * size / 2.0;
}

/// Uniform over the shape's volume or area or, if it is hollow, over its boundary.
Vec3 random_in_shape(Random& random, const EmitterShape& shape) {
    if (shape.type == EmitterShapeType::box) {
        return random_in_box(random, shape.size, shape.hollow);
    }
    // The greatest of n uniform numbers is distributed as the n-th root of one.
    const bool is_sphere = shape.type == EmitterShapeType::sphere;
    const double reach = shape.hollow ? 1 : std::max({random.next(), random.next(), is_sphere ? random.next() : 0});
    if (is_sphere) {
        return random_on_cap(random, -1) * (reach * shape.radius);
    }
    const double angle = std::numbers::pi * random_signed(random);
    return Vec3(std::cos(angle), 0, std::sin(angle)) * (reach * shape.radius);
}

/// A basis that turns +Y to `direction`, which is not zero (Duff et al., "Building an Orthonormal Basis, Revisited",
/// 2017).
Mat3 basis_around(const Vec3& direction) {
    const Vec3 up = glm::normalize(direction);
    const double sign = std::copysign(1.0, up.z);
    const double a = -1 / (sign + up.z);
    const double b = up.x * up.y * a;
    return {Vec3(1 + sign * up.x * up.x * a, sign * b, -sign * up.x), up, Vec3(b, sign + up.y * up.y * a, -up.y)};
}

bool is_zero(const Vec3& vector) {
    return glm::dot(vector, vector) < 1e-24;
}

/// Creates one emitter's particles. Its members are in the space that the particles are stored in.
class ParticleSpawner {
public:
    ParticleSpawner(Particles& part, const EmitterTransform& transform)
        : part_(part), state_(part.state), local_(part.space == ParticleSpace::local),
          to_storage_(local_ ? glm::conjugate(transform.rotation) : no_rotation),
          shape_axes_(glm::mat3_cast(to_storage_) * transform.axes), gravity_(gravity_of(part, transform)),
          cos_spread_(std::cos(glm::radians(part.spread_degrees))) {
        if (!local_) {
            rebase_origin(transform.position);
        }
        origin_ = local_ ? transform.position : state_.origin;
        aim(transform.rotation * part.direction);
    }

    /// `direction` is in world space. Zero means away from the centre of the shape.
    void aim(const Vec3& direction) {
        aim_ = is_zero(direction) ? std::nullopt : std::optional(basis_around(to_storage_ * direction));
    }

    bool has_room() const { return std::ssize(state_.particles) < part_.limit; }

    /// Adds a particle that left the world position `position` `age` seconds ago, unless it has expired since.
    void add(const Vec3& position, double age, const Vec3& inherited_velocity = Vec3(0)) {
        constexpr double min_lifetime = 1e-4;
        Random& random = state_.random;
        const double lifetime =
            std::max(part_.lifetime * (1 + part_.variation.lifetime * random_signed(random)), min_lifetime);
        if (age >= lifetime) {
            return;
        }
        const Vec3 offset = part_.shape ? shape_axes_ * random_in_shape(random, *part_.shape) : Vec3(0);
        const Vec3 heading = aim_              ? *aim_ * random_on_cap(random, cos_spread_)
                             : is_zero(offset) ? random_on_cap(random, -1)
                                               : basis_around(offset) * random_on_cap(random, cos_spread_);
        const Vec3 velocity =
            heading * (part_.speed * (1 + part_.variation.speed * random_signed(random))) + inherited_velocity;
        const MotionStep motion(part_.drag, age);
        const Particle particle{
            .position = to_storage_ * (position - origin_) + offset + velocity * motion.velocity_time +
                        gravity_ * motion.gravity_factor,
            .age = static_cast<float>(age),
            .velocity = velocity * motion.damping + gravity_ * motion.velocity_time,
            .lifetime = static_cast<float>(lifetime),
            .seed = static_cast<std::uint32_t>(random.next_bits()),
        };
        const bool is_first = state_.particles.empty();
        state_.bounds_min = is_first ? particle.position : glm::min(state_.bounds_min, particle.position);
        state_.bounds_max = is_first ? particle.position : glm::max(state_.bounds_max, particle.position);
        state_.max_speed = glm::max(state_.max_speed, glm::abs(particle.velocity));
        state_.particles.push_back(particle);
    }

    /// Adds the particles that `rate` gives in the first `seconds` of the last `span`, during which the emitter moved
    /// straight from `from` to `to`. Each starts at its own time, so a fast emitter leaves an even trail.
    void add_stream(const Vec3& from, const Vec3& to, double span, double seconds) {
        // Prevents rounding from skipping a tick at a rate of one particle a tick.
        constexpr double rounding = 1e-9;
        const double accumulator = state_.accumulator;
        const double due = std::floor(accumulator + part_.rate * seconds + rounding);
        state_.accumulator += part_.rate * seconds - due;
        const int tries = static_cast<int>(std::min<double>(due, part_.limit));
        const Vec3 inherited_velocity = local_ ? Vec3(0) : (to - from) * (part_.inherit_velocity / span);
        for (int number = 1; number <= tries && has_room(); ++number) {
            const double moment = std::min((number * due / tries - accumulator) / part_.rate, span);
            add(from + (to - from) * (moment / span), span - moment, inherited_velocity);
        }
    }

private:
    void rebase_origin(const Vec3& position) {
        // A float is accurate to 0.03 mm at this distance.
        constexpr double farthest = 256;
        if (state_.particles.empty() || glm::distance(position, state_.origin) > farthest) {
            for (Particle& particle : state_.particles) {
                particle.position = Vec3(particle.position) + (state_.origin - position);
            }
            state_.origin = position;
            update_bounds(state_);
        }
    }

    const Particles& part_;
    EmitterState& state_;
    bool local_;
    Quat to_storage_;
    Mat3 shape_axes_;
    Vec3 gravity_;
    /// The cosine of the spread.
    double cos_spread_;
    Vec3 origin_{0};
    std::optional<Mat3> aim_;
};

} // namespace

EmitterTransform emitter_transform(World& world, Entity entity) {
    const Affine& affine = world.transforms.world(entity);
    return {affine[3], world.transforms.world_rotation(entity), Mat3(affine), world.transforms.teleport_stamp(entity)};
}

void step_emitter(Particles& part, const EmitterTransform& transform, double dt) {
    EmitterState& state = part.state;
    if (part.emitting && state.elapsed < 0) {
        state.elapsed = 0;
        if (const double longest = part.lifetime * (1 + part.variation.lifetime); part.prewarm) {
            ParticleSpawner(part, transform).add_stream(transform.position, transform.position, longest, longest);
        }
        emit_burst(part, transform, part.burst);
    }
    integrate_particles(state, gravity_of(part, transform), part.drag, dt);
    if (part.emitting && has_work(part)) {
        const bool moved_smoothly = state.last_position && state.last_jump_count == transform.jumps;
        const bool trails = moved_smoothly && part.space == ParticleSpace::world;
        const double remaining = part.duration ? std::max(*part.duration - state.elapsed, 0.0) : dt + 1;
        ParticleSpawner(part, transform)
            .add_stream(trails ? *state.last_position : transform.position, transform.position, dt,
                        std::min(dt, remaining));
        state.elapsed += dt;
        part.was_emitting = part.emitting = remaining > dt * (1 + 1e-9);
    }
    // An emitter that has no work is not stepped, so its last position would go stale.
    state.last_position = has_work(part) ? std::optional(transform.position) : std::nullopt;
    state.last_jump_count = transform.jumps;
}

void emit_burst(Particles& part, const EmitterTransform& transform, int count, const std::optional<Vec3>& position,
                const std::optional<Vec3>& direction) {
    ParticleSpawner spawner(part, transform);
    if (direction) {
        spawner.aim(*direction);
    }
    for (int made = 0; made < count && spawner.has_room(); ++made) {
        spawner.add(position.value_or(transform.position), 0);
    }
}

void change_space(EmitterState& state, ParticleSpace space, const EmitterTransform& transform) {
    const bool to_local = space == ParticleSpace::local;
    const Quat turn = to_local ? glm::conjugate(transform.rotation) : transform.rotation;
    const Vec3 shift = to_local ? state.origin - transform.position : Vec3(0);
    for (Particle& particle : state.particles) {
        particle.position = turn * (Vec3(particle.position) + shift);
        particle.velocity = turn * Vec3(particle.velocity);
    }
    state.space = space;
    state.origin = to_local ? Vec3(0) : transform.position;
    update_bounds(state);
}

bool has_work(const Particles& part) {
    return !part.state.particles.empty() ||
           (part.emitting && (part.rate > 0 || part.duration || part.state.elapsed < 0));
}

} // namespace cairn
