#pragma once

#include "by_slot.hpp"
#include "engine.hpp"

#include <cairn/physics/character.hpp>

#include <Jolt/Physics/Character/CharacterVirtual.h>

namespace cairn {

class Space;

/// Moves the Characters, and keeps a kinematic body in each, for rays, triggers and other bodies to find.
class Characters {
public:
    Characters(World& world, Space& space) : world_(world), space_(space), links_(world) {}

    /// Null if the entity has none. From any thread, during a step.
    const Character* part_of(Entity entity) { return links_.parts.find(entity); }
    /// Null if it has none.
    JPH::Body* body_of(Entity entity);

    /// Makes the entity's capsule from its Character as that is now. On an error, the one it had stays.
    Status build(Entity entity, std::string_view assigned = "");
    void remove(Entity entity);
    void wake(Entity entity);
    /// For any entity that may have moved.
    Status follow_entity(Entity entity);
    /// After the bodies' step.
    Status step();

    void save(ByteWriter& out);
    /// Makes the capsules, which `build` does not while a save is loaded.
    Status restore(ByteReader& in);

private:
    struct Link {
        JPH::Body* body = nullptr;
        JPH::Ref<JPH::CharacterVirtual> capsule;
        JPH::RefConst<JPH::Shape> standing;
        JPH::RefConst<JPH::Shape> crouched;
        /// Of its feet in the world, as both sides last agreed.
        Vec3 position{0};

        explicit operator bool() const { return body != nullptr; }
    };

    Status make(Entity entity, std::string_view assigned);
    Result<Vec3> position_of(Entity entity);
    void place_body(Link& link, const Vec3& position);
    bool is_at_rest(const Character& part, const Link& link);
    void set_stance(Character& part, Link& link, bool crouching);
    Status move(Entity entity, Character& part, Link& link);
    void report_touches(Entity entity, const Character& part, const Link& link, const Vec3& approach);

    World& world_;
    Space& space_;
    BySlot<Character, Link> links_;
    /// Kept between ticks only for its memory.
    std::vector<JPH::BodyID> pushed_;
};

} // namespace cairn
