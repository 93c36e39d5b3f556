#pragma once

#include "jolt.hpp"
#include "pairings.hpp"

#include <Jolt/Physics/Collision/ContactListener.h>

#include <mutex>

namespace cairn {

/// Which pairs of bodies touch, kept only for entities that have a part with a collision handler.
///
/// Jolt reports each pair of solids, from any thread, and reports contacts as removed when a body falls asleep. This
/// gives one enter and one exit for each pair of entities, in a fixed order.
class Touches final : public JPH::ContactListener {
public:
    explicit Touches(World& world) : world_(world), pairs_(world, "on_collision_enter", "on_collision_exit") {}

    /// Before a step. Returns whether anything listens. `at_rest` says whether Jolt will pass over a pair.
    bool prepare(const std::function<bool(Entity, Entity)>& at_rest);
    /// For a touch in this step that Jolt's simulation does not see. `contact` is as `entity` is told it.
    void note(Entity entity, Entity other, const Contact& contact);
    /// Keeps an entity's touches through a step that passes over it.
    void hold(Entity entity);
    Status send_events();
    /// Ends every touch of an entity whose body is going.
    Status end_all(Entity entity);

    Value save() const { return pairs_.save(); }
    void restore(const Value* saved);

    void OnContactAdded(const JPH::Body& first, const JPH::Body& second, const JPH::ContactManifold& manifold,
                        JPH::ContactSettings& settings) override;
    void OnContactPersisted(const JPH::Body& first, const JPH::Body& second, const JPH::ContactManifold& manifold,
                            JPH::ContactSettings& settings) override;

private:
    struct Meeting {
        Pairings::Key key;
        Entity older;
        Entity younger;
        /// As the older entity is told it.
        Contact contact;
    };

    /// Whether the two have just met and someone cares. If they had met before, their touch goes on.
    bool is_news(Entity a, Entity b);
    void add_meeting(Entity entity, Entity other, Contact contact);
    bool has_body(Entity entity) const;

    World& world_;
    std::vector<const PartStore*> listeners_;
    /// The older first.
    Pairings pairs_;
    std::mutex meetings_mutex_;
    std::vector<Meeting> meetings_;
    /// Kept between ticks only for its memory.
    std::vector<Pairings::Key> held_;
};

} // namespace cairn
