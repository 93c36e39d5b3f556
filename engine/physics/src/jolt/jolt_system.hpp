#pragma once

#include "group_filter.hpp"
#include "layers.hpp"
#include "seam_filter.hpp"

#include <cairn/schema/archive.hpp>

#include <Jolt/Physics/Collision/CollisionCollectorImpl.h>
#include <Jolt/Physics/PhysicsSystem.h>

namespace cairn {

/// Registers Jolt's allocator and types for the process. Call it before any other use of Jolt; later calls do nothing.
void init_jolt();

/// Jolt is stable at steps of 1/60 s, so a longer tick is divided into this many substeps.
inline int substep_count(double dt) {
    return std::max(1, static_cast<int>(std::ceil(dt * 60 - 1e-6)));
}

/// Owns a `JPH::PhysicsSystem` with its filters, allocator and job system, and allocates its body IDs.
class JoltSystem {
public:
    JoltSystem(const PhysicsSettings& settings, const LayerTable& layers, PassThrough pass_through, JobPool& pool);
    ~JoltSystem();

    JPH::PhysicsSystem& system() { return system_; }
    /// Only the simulation's thread touches bodies between steps, so no locks are needed.
    JPH::BodyInterface& body_interface() { return system_.GetBodyInterfaceNoLock(); }
    /// The ID must be in use.
    JPH::Body& body(JPH::BodyID id) const {
        JPH::Body* found = system_.GetBodyLockInterfaceNoLock().TryGetBody(id);
        if (found == nullptr) {
            std::unreachable();
        }
        return *found;
    }
    JPH::TempAllocator& temp_allocator();

    Result<JPH::Body*> add(const JPH::BodyCreationSettings& settings);
    void remove(JPH::Body& body);

    /// The group that stops a body colliding with its carrier (the body's own entity if nothing carries it). A pair is
    /// tested with `pass_through` only if one of the two is carried or `uses_filter`, so most pairs never are.
    JPH::CollisionGroup collision_group(Entity entity, Entity carrier, bool uses_filter) const;

    /// The bodies of a tree whose bounds overlap a box, sorted by ID. Valid until the next call.
    std::span<const JPH::BodyID> bodies_in(const JPH::AABox& box, BroadPhaseTree tree);
    /// Makes the next `flush_deferred` wake whatever touches the body's current bounds. Jolt leaves a sleeping body in
    /// mid-air when its support is removed.
    void wake_around(const JPH::Body& body);
    /// Wakes the movable bodies in a box immediately, and returns them as `bodies_in` does.
    std::span<const JPH::BodyID> wake_bodies_in(const JPH::AABox& box);
    /// Does the tree rebuilds and wake-ups that were deferred so that many changes could share their cost.
    void flush_deferred();

    /// `dt` is at most 1/60 s. `listener` receives the step's contacts, and may be null.
    Status step(double dt, JPH::ContactListener* listener);

    // Restoring Jolt's state does not create bodies. Their owners add them again between `prepare` and `restore`, and
    // each gets its saved ID.

    void save(Archive& archive);
    /// There must be no bodies. Returns false if the saved bodies are invalid or exceed `max_bodies`.
    bool prepare(Archive& archive);
    /// Returns false if the bodies are not the ones that were saved, or their contacts exceed `max_contacts`.
    Result<bool> restore(Archive& archive);

private:
    struct Internals;

    /// An entity has at most one body in each role.
    enum class BodyRole : std::uint8_t { solid, trigger, terrain };

    struct SavedBody {
        JPH::uint64 user_data = 0;
        BodyRole role = BodyRole::solid;
        JPH::BodyID id;
        std::uint32_t carrier = 0;
        bool uses_filter = false;
        bool cache_is_stale = false;

        void serialize(Archive& archive) { archive(user_data, role, id, carrier, uses_filter, cache_is_stale); }
    };

    static BodyRole role_of(JPH::ObjectLayer layer, const JPH::Shape& shape);
    Result<JPH::BodyID> allocate_id(const JPH::BodyCreationSettings& settings);
    void rebuild_trees();
    /// The part of a save that `prepare` reads.
    void serialize_ids(Archive& archive, std::vector<SavedBody>& bodies);
    /// The deferred wake-ups, and each body's pose and motion. Invalid values are a fault of the archive.
    void serialize_body_states(Archive& archive);

    PhysicsSettings settings_;
    std::unique_ptr<Internals> internals_;
    JPH::RefConst<JPH::GroupFilter> group_filter_;
    JPH::PhysicsSystem system_;
    SeamFilter seams_{system_};
    /// Jolt does not save its own list of free IDs, so a restored world would diverge at the next spawn.
    std::vector<JPH::BodyID> free_ids_;
    std::uint32_t ids_allocated_ = 0;
    std::uint32_t added_since_rebuild_ = 0;
    std::vector<JPH::AABox> to_wake_;
    JPH::AllHitCollisionCollector<JPH::CollideShapeBodyCollector> collector_;
    /// Filled only while a save is loading. The key is a body's user data and role.
    std::map<std::pair<JPH::uint64, BodyRole>, SavedBody> saved_bodies_;
};

} // namespace cairn
