#pragma once

#include "bodies/contact_tracker.hpp"
#include "bodies/terrain_bodies.hpp"
#include "jolt/jolt_system.hpp"
#include "shapes/colliders.hpp"

namespace cairn {

class BodySystem;
class CharacterSystem;
class JointSystem;
class RagdollSystem;
class TriggerSystem;
class VehicleSystem;
class WaterSystem;

/// The physics of one World. It owns Jolt and the system for each kind of part, and runs them in order.
class PhysicsWorld {
public:
    PhysicsWorld(World& world, PhysicsSettings settings, LayerTable layers, JobPool& pool);
    ~PhysicsWorld();

    static PhysicsWorld& of(const World& world) { return *world.service<PhysicsWorld>(); }

    /// Null until the first body is created.
    JoltSystem* jolt() { return uses_jolt_ ? jolt_.get() : nullptr; }
    /// Creates the Jolt system if it does not exist yet.
    JoltSystem& ensure_jolt();
    const LayerTable& layers() const { return layers_; }
    JobPool& pool() { return pool_; }
    ColliderCache& colliders() { return colliders_; }
    ContactTracker& contacts() { return contacts_; }
    BodySystem& bodies() { return *bodies_; }
    TriggerSystem& triggers() { return *triggers_; }
    JointSystem& joints() { return *joints_; }
    CharacterSystem& characters() { return *characters_; }
    VehicleSystem& vehicles() { return *vehicles_; }
    RagdollSystem& ragdolls() { return *ragdolls_; }
    WaterSystem& water() { return *water_; }
    const Vec3& gravity() const { return settings_.gravity; }
    void set_gravity(const Vec3& gravity);

    /// The Jolt body of the entity's Body or Character. Null if it has neither.
    JPH::Body* body_of(Entity entity);
    /// Does nothing unless the entity has a Body that can move.
    void wake(Entity entity);
    /// The nearest dynamic body or character at or above the entity, or else the entity. A body must not collide with
    /// the one that carries it, or it would push it for ever.
    Entity carrier_of(Entity entity);
    /// Whether either entity has the other in its `ignore`.
    bool ignores(Entity a, Entity b);
    /// Sends exit events for everything that a Body or a Character is touching or is inside.
    Status send_exit_events(Entity entity);
    /// Whether a body pushes a character aside, and is not stopped by it: it must be a Vehicle that is the heavier.
    bool shoves(Entity body, Entity character);

    Transforms::Watcher watcher() const { return watcher_; }
    /// Makes `sync` handle the entity after its next move.
    void watch(Entity entity) { world_.transforms.watch(watcher_, entity); }
    /// Makes the next `sync` handle the entity.
    void queue_sync(Entity entity) { moved_.push_back(entity); }
    /// Moves bodies, triggers and characters to their entities, where those have moved.
    Status sync();
    /// Calls `sync` if the entity's part in `store` has started.
    Status sync_if_started(PartStore& store, Entity entity);
    Status step();

    // The save hooks.
    Result<std::shared_ptr<const SystemSnapshot>> snapshot();
    void begin_rewind() { is_rewinding_ = true; }
    void rewind(const SystemSnapshot& target);
    /// While a save is loading: what it holds of a part's geometry. Otherwise null.
    ShapeGeometries saved_geometries(Entity entity, bool is_trigger) const;
    Status prepare(const SavedState& saved);
    Status restore(const SavedState& saved);

    /// Whether a rewind is adding and removing parts. Those must leave the physics alone, which `rewind` then sets
    /// whole.
    bool is_rewinding() const { return is_rewinding_ && world_.loading; }

    /// `cairn.debug.colliders`.
    bool shows_colliders = false;
    /// See `on_static_change`.
    std::function<void(const WorldBox&)> static_listener;

private:
    struct Loading;
    struct Snapshot;

    bool pass_through(Entity a, Entity b);
    void follow_action();
    Status sync_terrains();
    Status simulate();

    World& world_;
    PhysicsSettings settings_;
    LayerTable layers_;
    JobPool& pool_;
    Transforms::Watcher watcher_;
    ContactTracker contacts_;
    ColliderCache colliders_;
    TerrainBodies terrains_;
    std::unique_ptr<JoltSystem> jolt_;
    /// False again after going back to before the first body. `jolt_` stays, since its buffers are large.
    bool uses_jolt_ = false;
    bool is_rewinding_ = false;
    std::unique_ptr<BodySystem> bodies_;
    std::unique_ptr<TriggerSystem> triggers_;
    std::unique_ptr<JointSystem> joints_;
    std::unique_ptr<CharacterSystem> characters_;
    std::unique_ptr<VehicleSystem> vehicles_;
    std::unique_ptr<RagdollSystem> ragdolls_;
    std::unique_ptr<WaterSystem> water_;
    /// Entities that `sync` has yet to handle.
    std::vector<Entity> moved_;
    /// A member only so that its memory is reused.
    std::vector<Mover> movers_;
    /// Set between `prepare` and `restore` of an exact save. A `shared_ptr` can be destroyed where its type is unknown.
    std::shared_ptr<Loading> loading_;
    GeometriesByOwner saved_geometries_;
};

inline bool is_rewinding(const Self& self) {
    return PhysicsWorld::of(self.world).is_rewinding();
}

} // namespace cairn
