#pragma once

#include <cairn/assets/asset.hpp>
#include <cairn/assets/asset_ref.hpp>
#include <cairn/assets/types/image.hpp>
#include <cairn/world/world.hpp>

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

/// Each is a share of the emitter's own value, either way.
struct ParticleVariation {
    double lifetime = 0;
    double speed = 0;
    double size = 0;
    double brightness = 0;

    static const Record& schema();
};

/// Only what moves. How it looks follows from its age, its seed and its emitter's fields.
/// shaders/particle.vert of the renderer reads the same layout, and saves hold it.
struct Particle {
    glm::vec3 position{0};
    float age = 0;
    glm::vec3 velocity{0};
    float lifetime = 0;
    std::uint32_t seed = 0;
};

/// An emitter's state that no field holds.
struct Swarm {
    /// Oldest first.
    std::vector<Particle> particles;
    /// Local space is from the entity and along its axes, without its scale.
    ParticleSpace space = ParticleSpace::world;
    /// In world space, what positions count from. It keeps near the entity, so that floats are enough.
    Vec3 origin{0};
    Random random;
    /// The part of a particle that the rate has earned so far.
    double owed = 0;
    /// Seconds since `emitting` was set. Negative until the first step after that.
    double elapsed = -1;
    /// Where the entity was at the last step, and how often it and its ancestors had jumped.
    std::optional<Vec3> last_place;
    std::uint32_t last_jumps = 0;

    /// Around all the positions, if there are any.
    glm::vec3 low{0};
    glm::vec3 high{0};
    /// No particle is faster along any axis.
    glm::vec3 fastest{0};
};

struct Particles {
    /// Of `color_over_life` and `size_over_life`.
    static constexpr std::size_t most_keys = 16;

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

    Swarm swarm;
    /// Its place among those that are stepped. Nothing while it has no work.
    std::optional<std::size_t> place;
    /// What `emitting` was before it was last set.
    bool was_emitting = true;

    static const Record& schema();
    static std::vector<Function> methods();
    Status init(const Self& self);
    void shutdown(const Self& self);
    Status changed(const Self& self, FieldId field);
};

struct Emitter {
    Entity entity;
    Particles* part = nullptr;
};

/// In no order: all that have particles, and some that soon will. Some may be of entities that were just destroyed.
std::span<const Emitter> active_emitters(const World& world);

} // namespace cairn
