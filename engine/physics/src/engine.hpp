#pragma once

#include "jolt.hpp"

#include <cairn/physics/physics.hpp>

#include <Jolt/Physics/Collision/CollisionCollectorImpl.h>
#include <Jolt/Physics/PhysicsSystem.h>

namespace cairn {

namespace layers {
inline constexpr JPH::ObjectLayer fixed = 0;
inline constexpr JPH::ObjectLayer moving = 1;
/// Touches nothing: for a destroyed entity's body, until the end of the tick.
inline constexpr JPH::ObjectLayer gone = 2;
} // namespace layers

/// Registers Jolt's allocator and types with the process. Before any other use of Jolt; later calls do nothing.
void start_jolt();

/// Jolt's system with all that it needs to run, on the engine's worker pool.
class Engine {
public:
    Engine(const PhysicsSettings& settings, JobPool& pool);
    ~Engine();

    JPH::PhysicsSystem& system() { return system_; }
    /// Only the simulation's thread touches bodies between steps, so no locks are needed.
    JPH::BodyInterface& bodies() { return system_.GetBodyInterfaceNoLock(); }

    Result<JPH::Body*> add(const JPH::BodyCreationSettings& settings);
    void remove(JPH::Body& body);

    /// Keeps a body from colliding with its carrier, which is the body itself if it has none.
    JPH::CollisionGroup group_of(Entity entity, Entity carrier) const;

    /// At the next `settle`, wakes whatever touches the place where the body is now. Jolt leaves a sleeping body in
    /// the air when its support goes.
    void wake_around(const JPH::Body& body);
    /// Wakes what can move within a box, now, and gives those bodies, in order, until the next call.
    std::span<const JPH::BodyID> wake_within(const JPH::AABox& reach);
    /// Does what was put off so that many changes could share its cost.
    void settle();

    Status step(double dt);

private:
    struct Parts;

    void rebuild_trees();

    PhysicsSettings settings_;
    std::unique_ptr<Parts> parts_;
    JPH::RefConst<JPH::GroupFilter> groups_;
    JPH::PhysicsSystem system_;
    /// Jolt does not save its own list of free IDs, so a restored world would diverge at the next spawn.
    std::vector<JPH::BodyID> free_ids_;
    std::uint32_t ids_made_ = 0;
    std::uint32_t added_since_rebuild_ = 0;
    std::vector<JPH::AABox> to_wake_;
    JPH::AllHitCollisionCollector<JPH::CollideShapeBodyCollector> nearby_;
};

} // namespace cairn
