#pragma once

#include "engine.hpp"
#include "shapes.hpp"
#include "terrain_bodies.hpp"
#include "touches.hpp"

#include <cairn/world/native_part.hpp>

namespace cairn {

/// Keeps a world's Body parts and Jolt's bodies in step, each following the other's moves.
class Space {
public:
    Space(World& world, const PhysicsSettings& settings, JobPool& pool);

    static Space& of(const World& world) { return *world.service<Space>(); }

    /// Null until there has been a body.
    Engine* engine() { return engine_.get(); }
    Touches& touches() { return touches_; }
    const Vec3& gravity() const { return settings_.gravity; }
    void set_gravity(const Vec3& gravity);

    /// Makes the entity's Jolt body from its Body as that is now. On an error, the one it had stays.
    /// An error in a shape has its whole path, unless the caller is an assignment to `shapes`, which adds that name.
    Status build(Entity entity, bool names_shapes = true);
    void remove(Entity entity);
    /// Copies the fields that need no rebuilding, and wakes the body.
    void tune(Entity entity);
    /// Sets both velocities, within Jolt's limits, and wakes the body.
    void set_velocities(Entity entity, const Vec3& linear, const Vec3& angular);

    /// The entity's Jolt body, brought to where the entity is. It fails for a Body that is not started.
    Result<JPH::Body*> placed_body(Entity entity);

    Status sync();
    Status step();

private:
    struct Link {
        JPH::Body* body = nullptr;
        /// The world pose that both sides last agreed on.
        Pose pose;
        std::uint32_t jumps = 0;
        /// For a kinematic body whose entity was moved in this tick: where the step starts it from.
        std::optional<Pose> driven_from;
    };

    Link* link_of(Entity entity);
    /// The nearest dynamic body at or above the entity, or else the entity. A body that is carried along by another
    /// must not collide with it, or it would push it without end.
    Entity carrier_of(Entity entity);
    Result<Pose> world_pose(Entity entity);
    Status follow_entity(Entity entity, Link& link);
    Status follow_terrains();
    void drive_kinematic_bodies();
    Status follow_bodies();
    Status follow_body(Entity entity, Link& link);

    World& world_;
    PhysicsSettings settings_;
    JobPool& pool_;
    NativeStore<Body>& parts_;
    Transforms::Watcher watcher_;
    Touches touches_;
    Colliders colliders_;
    TerrainBodies terrains_;
    std::unique_ptr<Engine> engine_;
    /// By the Body's slot.
    std::vector<Link> links_;
    /// Entities whose bodies must be brought to them.
    std::vector<Entity> moved_;
    /// Kinematic bodies that were moved in this tick or the last.
    std::vector<Entity> driven_;
    // Kept between ticks only for their memory.
    std::vector<Entity> reported_;
    JPH::BodyIDVector stepped_;
    std::vector<std::pair<int, Entity>> by_depth_;
};

} // namespace cairn
