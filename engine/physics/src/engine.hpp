#pragma once

#include "group_filter.hpp"
#include "layers.hpp"
#include "seams.hpp"

#include <cairn/core/bytes.hpp>

#include <Jolt/Physics/Collision/CollisionCollectorImpl.h>
#include <Jolt/Physics/PhysicsSystem.h>

namespace cairn {

/// Registers Jolt's allocator and types with the process. Before any other use of Jolt; later calls do nothing.
void start_jolt();

/// Jolt is stable at sixtieths of a second, so a longer tick is cut into this many steps.
inline int steps_in(double dt) {
    return std::max(1, static_cast<int>(std::ceil(dt * 60 - 1e-6)));
}

/// Jolt's system with all that it needs to run, on the engine's worker pool.
class Engine {
public:
    Engine(const PhysicsSettings& settings, const NamedLayers& layers, PassThrough pass_through, JobPool& pool);
    ~Engine();

    JPH::PhysicsSystem& system() { return system_; }
    /// Only the simulation's thread touches bodies between steps, so no locks are needed.
    JPH::BodyInterface& bodies() { return system_.GetBodyInterfaceNoLock(); }
    /// For an ID that is in use.
    JPH::Body& body(JPH::BodyID id) const {
        JPH::Body* found = system_.GetBodyLockInterfaceNoLock().TryGetBody(id);
        if (found == nullptr) {
            std::unreachable();
        }
        return *found;
    }
    JPH::TempAllocator& scratch();

    Result<JPH::Body*> add(const JPH::BodyCreationSettings& settings);
    void remove(JPH::Body& body);

    /// Keeps a body from colliding with its carrier, which is the body itself if it has none. A pair is put to
    /// `pass_through` only if one of the two is carried or `choosy`, so most never are.
    JPH::CollisionGroup group_of(Entity entity, Entity carrier, bool choosy) const;

    /// The bodies of a tree whose bounds meet a box, in order, until the next call.
    std::span<const JPH::BodyID> within(const JPH::AABox& reach, BodyTree tree);
    /// At the next `settle`, wakes whatever touches the place where the body is now. Jolt leaves a sleeping body in
    /// the air when its support goes.
    void wake_around(const JPH::Body& body);
    /// Wakes what can move within a box, now, and gives those bodies as `within` does.
    std::span<const JPH::BodyID> wake_within(const JPH::AABox& reach);
    /// Does what was put off so that many changes could share its cost.
    void settle();

    /// Of no more than a sixtieth of a second. `listener` is told of its contacts, unless it is null.
    Status step(double dt, JPH::ContactListener* listener);

    // Jolt's saved state makes no bodies. Between `prepare` and `restore` their owners add them again, and each gets
    // the ID that it had.

    void save(ByteWriter& out) const;
    /// With no bodies. False if the saved ones do not fit.
    bool prepare(ByteReader& in);
    /// False if the bodies are not the ones that were saved, or their contacts no longer fit.
    Result<bool> restore(ByteReader& in);

private:
    struct Parts;

    /// An entity has at most one body in each role.
    enum class BodyRole : std::uint8_t { solid, trigger, terrain };

    struct SavedBody {
        JPH::BodyID id;
        std::uint32_t carrier = 0;
        bool choosy = false;
        bool cache_is_stale = false;
    };

    static BodyRole role_of(JPH::ObjectLayer layer, const JPH::Shape& shape);
    Result<JPH::BodyID> take_id(const JPH::BodyCreationSettings& settings);
    void rebuild_trees();

    PhysicsSettings settings_;
    std::unique_ptr<Parts> parts_;
    JPH::RefConst<JPH::GroupFilter> groups_;
    JPH::PhysicsSystem system_;
    SeamFilter seams_{system_};
    /// Jolt does not save its own list of free IDs, so a restored world would diverge at the next spawn.
    std::vector<JPH::BodyID> free_ids_;
    std::uint32_t ids_made_ = 0;
    std::uint32_t added_since_rebuild_ = 0;
    std::vector<JPH::AABox> to_wake_;
    JPH::AllHitCollisionCollector<JPH::CollideShapeBodyCollector> nearby_;
    /// While a save is loaded, by user data and role.
    std::map<std::pair<JPH::uint64, BodyRole>, SavedBody> expected_;
};

} // namespace cairn
