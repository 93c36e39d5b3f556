#pragma once

#include "by_slot.hpp"
#include "engine.hpp"
#include "shapes.hpp"
#include "terrain_bodies.hpp"
#include "touches.hpp"

namespace cairn {

class Characters;
class Joints;
class Triggers;

/// The error, in the field `name` unless that is the one being `assigned`, whose name its setter adds.
std::unexpected<Error> in_field_unless(Error error, std::string_view name, std::string_view assigned);

inline bool has_velocity(const Body& part) {
    return part.velocity != Vec3(0) || part.angular_velocity != Vec3(0);
}

/// A world's physics. It keeps Body parts and Jolt's bodies in step, each following the other's moves, and runs the
/// triggers, joints and characters around them.
class Space {
public:
    Space(World& world, PhysicsSettings settings, NamedLayers layers, JobPool& pool);
    ~Space();

    static Space& of(const World& world) { return *world.service<Space>(); }

    /// Null until there has been a body.
    Engine* engine() { return engine_.get(); }
    Engine& started_engine();
    const NamedLayers& layers() const { return layers_; }
    Colliders& colliders() { return colliders_; }
    Touches& touches() { return touches_; }
    Triggers& triggers() { return *triggers_; }
    Joints& joints() { return *joints_; }
    Characters& characters() { return *characters_; }
    const Vec3& gravity() const { return settings_.gravity; }
    void set_gravity(const Vec3& gravity);

    /// Makes the entity's Jolt body from its Body as that is now. On an error, the one it had stays.
    Status build(Entity entity, std::string_view assigned = "");
    void remove(Entity entity);
    /// Copies the fields that need no rebuilding, and wakes the body.
    void tune(Entity entity);
    /// Works out anew whether the body may have others to pass through.
    void regroup(Entity entity);
    /// Sets both velocities, within Jolt's limits, and wakes the body.
    void set_velocities(Entity entity, const Vec3& linear, const Vec3& angular);
    /// After a dynamic body has been pushed in Jolt.
    void read_velocities(Entity entity);
    /// Tells of the end of all that a Body or a Character was touching or inside.
    Status end_meetings(Entity entity);

    /// The entity's Jolt body, brought to where the entity is. It fails for a Body that is not started.
    Result<JPH::Body*> placed_body(Entity entity);
    /// Of its Body or its Character. Null if it has neither.
    JPH::Body* solid_of(Entity entity);
    bool has_started(Entity entity) { return links_.find(entity) != nullptr; }
    /// Of an entity whose Body has started, as of the last `sync`.
    const Pose& pose_of(Entity entity) { return links_.find(entity)->pose; }
    /// Whether either has the other in its `ignore`.
    bool ignores(Entity a, Entity b);
    /// Has `sync` hear of the entity's next move.
    void watch(Entity entity) { world_.transforms.watch(watcher_, entity); }

    Status sync();
    Status step();

    // As a SaveHooks's.
    Result<Value> save();
    Status prepare(const SavedState& saved);
    Status restore(const SavedState& saved);

    /// `cairn.debug.colliders`.
    bool shows_colliders = false;

private:
    struct Link {
        JPH::Body* body = nullptr;
        /// The world pose that both sides last agreed on.
        Pose pose;
        std::uint32_t jumps = 0;
        /// For a kinematic body whose entity was moved in this tick: where the step starts it from.
        std::optional<Pose> driven_from;

        explicit operator bool() const { return body != nullptr; }
    };

    /// What `prepare` has read of an exact save.
    struct Loading {
        /// Over the state that the keeper is handed, which lasts until `restore`.
        ByteReader parts;
        ByteReader bodies;
        /// By entity index, each with whether it was sleeping.
        std::unordered_map<std::uint32_t, std::pair<Link, bool>> links;
    };

    /// The nearest dynamic body or character at or above the entity, or else the entity. A body that is carried along
    /// by another must not collide with it, or it would push it without end.
    Entity carrier_of(Entity entity);
    bool pass_through(Entity a, Entity b);
    /// Where a new Jolt body starts: at the entity, or as the save that is being loaded has it.
    Result<Link> starting_link(Entity entity);
    Status follow_entity(Entity entity, Link& link);
    Status follow_terrains();
    void drive_kinematic_bodies();
    Status simulate();
    Status follow_bodies();
    Status follow_body(Entity entity, Link& link);

    World& world_;
    PhysicsSettings settings_;
    NamedLayers layers_;
    JobPool& pool_;
    BySlot<Body, Link> links_;
    NativeStore<Body>& parts_ = links_.parts;
    Transforms::Watcher watcher_;
    Touches touches_;
    Colliders colliders_;
    TerrainBodies terrains_;
    std::unique_ptr<Engine> engine_;
    std::unique_ptr<Triggers> triggers_;
    std::unique_ptr<Joints> joints_;
    std::unique_ptr<Characters> characters_;
    /// Entities whose bodies must be brought to them.
    std::vector<Entity> moved_;
    /// Kinematic bodies that were moved in this tick or the last.
    std::vector<Entity> driven_;
    std::optional<Loading> loading_;
    // Kept between ticks only for their memory.
    std::vector<Entity> reported_;
    JPH::BodyIDVector stepped_;
    std::vector<std::pair<int, Entity>> by_depth_;
};

} // namespace cairn
