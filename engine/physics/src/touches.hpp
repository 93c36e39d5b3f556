#pragma once

#include "jolt.hpp"

#include <cairn/physics/body.hpp>

#include <Jolt/Physics/Collision/ContactListener.h>

#include <atomic>
#include <mutex>
#include <set>

namespace cairn {

/// Which pairs of bodies touch, kept only for entities that have a part with a collision handler.
///
/// Jolt reports each pair of solids, from any thread, and reports contacts as removed when a body falls asleep. This
/// gives one enter and one exit for each pair of entities, in a fixed order.
class Touches final : public JPH::ContactListener {
public:
    explicit Touches(World& world) : world_(world) {}

    /// Before a step. Returns whether anything listens. `at_rest` says whether Jolt will pass over a pair.
    bool prepare(const std::function<bool(Entity, Entity)>& at_rest);
    Status send_events();
    /// Ends every touch of an entity whose body is going.
    Status end_all(Entity entity);

    void OnContactAdded(const JPH::Body& first, const JPH::Body& second, const JPH::ContactManifold& manifold,
                        JPH::ContactSettings& settings) override;
    void OnContactPersisted(const JPH::Body& first, const JPH::Body& second, const JPH::ContactManifold& manifold,
                            JPH::ContactSettings& settings) override;

private:
    /// The two entities' serials, the older first.
    using Key = std::pair<std::uint64_t, std::uint64_t>;

    struct Pair {
        Entity older;
        Entity younger;
    };

    struct Touch {
        Pair pair;
        std::atomic<bool> continues = true;
        bool younger_knows = false;
    };

    struct Meeting {
        Key key;
        Pair pair;
        /// As the older entity is told it.
        Contact contact;
    };

    Status end(std::span<const Key> keys);
    bool has_body(Entity entity) const;

    World& world_;
    std::vector<const PartStore*> listeners_;
    std::map<Key, Touch> touching_;
    /// The same keys both ways round, to find all of one entity's.
    std::set<Key> partners_;
    std::mutex meetings_mutex_;
    std::vector<Meeting> meetings_;
};

} // namespace cairn
