#pragma once

#include <cairn/assets/asset_ref.hpp>
#include <cairn/assets/types/image.hpp>
#include <cairn/world/native_part.hpp>

namespace cairn {

enum class EmitterShapeType { sphere, disc, box };
enum class ParticleSpace { world, local };

constexpr auto names_of(EmitterShapeType /*tag*/) {
    return std::array{"sphere", "disc", "box"};
}

constexpr auto names_of(ParticleSpace /*tag*/) {
    return std::array{"world", "local"};
}

struct EmitterShape {
    EmitterShapeType type = EmitterShapeType::sphere;
    double radius = 0.5;
    Vec3 size{1};
    bool hollow = false;

    static const Record& schema();
};

/// Each is the largest deviation, up or down, as a fraction of the emitter's value.
struct ParticleVariation {
    double lifetime = 0;
    double speed = 0;
    double size = 0;
    double brightness = 0;

    static const Record& schema();
};

/// A particle's motion. Its appearance is derived from its age, its seed and its emitter's fields. The renderer's
/// particle.vert reads the same layout, and saves contain it.
struct Particle {
    glm::vec3 position{0};
    float age = 0;
    glm::vec3 velocity{0};
    float lifetime = 0;
    std::uint32_t seed = 0;
};

/// An emitter's state outside its schema fields.
struct EmitterState {
    /// Oldest first.
    std::vector<Particle> particles;
    /// Local space is relative to the entity's position and rotation, without its scale.
    ParticleSpace space = ParticleSpace::world;
    /// In world space, the point that positions are relative to. It stays near the entity, so that floats are precise
    /// enough.
    Vec3 origin{0};
    Random random;
    /// The fraction of a particle that `rate` has accumulated but not yet emitted.
    double accumulator = 0;
    /// Seconds since `emitting` was set. Negative until the first step after that.
    double elapsed = -1;
    /// The entity's position at the last step, and its `teleport_stamp` then.
    std::optional<Vec3> last_position;
    std::uint32_t last_jump_count = 0;

    /// The bounding box of the positions, if there are any.
    glm::vec3 bounds_min{0};
    glm::vec3 bounds_max{0};
    /// An upper bound on the particles' speed along each axis.
    glm::vec3 max_speed{0};
};

struct Particles {
    /// The most items in `color_over_life` and in `size_over_life`.
    static constexpr std::size_t max_keys = 16;

    bool emitting = true;
    double rate = 0;
    int burst = 0;
    std::optional<double> duration;
    bool prewarm = false;
    int limit = 10'000;
    bool destroy_at_end = false;

    std::optional<EmitterShape> shape;
    ParticleSpace space = ParticleSpace::world;
    double lifetime = 1;
    Vec3 direction{0, 1, 0};
    double spread_degrees = 15;
    double speed = 1;
    double inherit_velocity = 0;
    Vec3 gravity{0};
    double drag = 0;
    ParticleVariation variation;

    double size = 0.2;
    std::vector<double> size_over_life;
    Color color;
    std::vector<Color> color_over_life;
    DrawnAssetRef<Image> texture;
    int columns = 1;
    int rows = 1;
    bool additive = false;
    bool lit = false;
    double spin = 0;
    double stretch = 0;
    double wander = 0;

    EmitterState state;
    /// Its index among the active emitters. Empty while it has no work.
    std::optional<std::size_t> active_index;
    /// What `emitting` was before it was last set.
    bool was_emitting = true;

    static const Record& schema();
    static std::vector<Function> methods();
    Status init(const Self& self);
    void shutdown(const Self& self) const;
    Status changed(const Self& self, FieldId field);
    void rewound(const Self& self, const ChangedFields& fields);
};

struct Emitter {
    Entity entity;
    Particles* part = nullptr;
};

/// The emitters that have particles and some that soon will, in no order. Some may belong to entities that were just
/// destroyed.
std::span<const Emitter> active_emitters(const World& world);

} // namespace cairn
