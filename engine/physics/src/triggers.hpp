#pragma once

#include "by_slot.hpp"
#include "engine.hpp"
#include "pairings.hpp"

#include <cairn/physics/trigger.hpp>

namespace cairn {

class Space;

/// Finds who is inside each Trigger, by looking again only where something has moved.
///
/// Jolt's own sensors lose a body that falls asleep and miss one that crosses them within a step, so triggers lie in a
/// tree of their own, which the simulation never looks at.
class Triggers {
public:
    Triggers(World& world, Space& space);

    bool any() const { return count_ > 0; }

    /// Makes the entity's volume from its Trigger as that is now. On an error, the one it had stays.
    Status build(Entity entity, std::string_view assigned = "");
    Status remove(Entity entity);

    /// For any entity that has moved. `place` then brings its volume, if it has one, to it.
    void note_moved(Entity entity);
    Status place();

    /// For a body or a character that was awake in this step, with how far it went.
    void note_mover(Entity entity, const Vec3& travel) {
        if (any()) {
            movers_.emplace_back(entity, travel);
        }
    }
    /// For a body that will not be awake, but may have stopped counting.
    void review_visits_by(Entity visitor);
    /// After the step.
    void review();
    Status send_events();
    Status end_visits_by(Entity visitor);

    /// Oldest first.
    std::vector<Entity> inside(Entity trigger);

    Value visits() const { return visits_.save(); }
    void save(ByteWriter& out);
    /// Makes the volumes, which `build` does not while a save is loaded.
    Status restore(ByteReader& in, const Value* visits);

private:
    struct Link {
        JPH::Body* body = nullptr;
        Pose pose;
        /// Where it was at the last review, or has jumped to since.
        Vec3 reviewed_at{0};
        std::uint32_t jumps = 0;
        bool needs_review = false;

        explicit operator bool() const { return body != nullptr; }
    };

    /// A pair to look at.
    struct Check {
        Pairings::Key key;
        Entity trigger;
        Entity visitor;
        Vec3 travel{0};
    };

    enum class Finding : std::uint8_t { outside, inside, crossed };

    Status build_at(Entity entity, const Pose& pose, std::string_view assigned);
    Status follow_entity(Entity entity, Link& link);
    void ask_for_review(Entity entity, Link& link);
    void add_check(Entity trigger, Entity visitor, const Vec3& travel);
    void gather_checks();
    Finding examine(const Check& check, bool was_inside);

    World& world_;
    Space& space_;
    BySlot<Trigger, Link> links_;
    std::size_t count_ = 0;
    /// The trigger first.
    Pairings visits_;
    std::vector<Entity> moved_;
    std::vector<Entity> to_review_;
    std::vector<std::pair<Entity, Vec3>> movers_;
    std::vector<Check> checks_;
    // From the review until the events are sent.
    std::vector<Pairings::Key> exits_;
    std::vector<std::pair<Check, Finding>> entries_;
    /// Kept between ticks only for its memory.
    std::vector<Pairings::Key> keys_;
};

} // namespace cairn
