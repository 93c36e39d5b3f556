#include "characters.hpp"

#include "gait.hpp"
#include "space.hpp"
#include "triggers.hpp"

#include <cairn/world/queries.hpp>

#include <Jolt/Physics/Body/BodyCreationSettings.h>

namespace cairn {
namespace {

/// A script's move that is longer than this, in metres, is a teleport.
constexpr double longest_nudge = 1;

JPH::Vec3 body_position(const Vec3& feet) {
    return to_jolt(feet + Vec3(0, character_padding, 0));
}

/// What the last step found.
auto findings_of(auto& part) {
    return std::tie(part.velocity, part.grounded, part.crouching, part.ground, part.ground_normal, part.ground_velocity,
                    part.foothold, part.downhill);
}

} // namespace

JPH::Body* Characters::body_of(Entity entity) {
    const Link* link = links_.find(entity);
    return link != nullptr ? link->body : nullptr;
}

Result<Vec3> Characters::position_of(Entity entity) {
    const Vec3 position = world_.transforms.world_position(entity);
    return glm::length(position) < 1e13 ? Result<Vec3>(position)
                                        : fail("a character cannot be as far away as {}", describe(position));
}

Status Characters::build(Entity entity, std::string_view assigned) {
    return world_.loading ? Status() : make(entity, assigned);
}

Status Characters::make(Entity entity, std::string_view assigned) {
    Engine& engine = space_.started_engine();
    const Character& part = *links_.parts.find(entity);
    Result<int> layer = space_.layers().find(part.layer);
    if (!layer) {
        return in_field_unless(std::move(layer.error()), "layer", assigned);
    }
    Result<Vec3> position = position_of(entity);
    CAIRN_TRY(position);
    Link link{.position = *position};
    for (const auto& [height, into] :
         {std::pair(part.height, &link.standing), {part.crouched_height(), &link.crouched}}) {
        Shape shape{
            .type = ShapeType::capsule, .radius = part.radius, .height = height, .position = {0, height / 2, 0}};
        Result<Collider> collider = space_.colliders().get(world_, {}, {&shape, 1}, Vec3(1));
        CAIRN_TRY(collider);
        *into = *collider;
    }

    JPH::CharacterVirtualSettings capsule;
    capsule.mID = JPH::CharacterID(entity.index);
    capsule.mShape = part.crouching ? link.crouched : link.standing;
    capsule.mCharacterPadding = character_padding;
    capsule.mSupportingVolume = {JPH::Vec3::sAxisY(), -static_cast<float>(part.radius)};
    // Less than a tick at the slowest time scale.
    capsule.mMinTimeRemaining = 1e-7F;
    link.capsule = new JPH::CharacterVirtual(&capsule, to_jolt(*position), JPH::Quat::sIdentity(), &engine.system());

    JPH::BodyCreationSettings settings(capsule.mShape, body_position(*position), JPH::Quat::sIdentity(),
                                       JPH::EMotionType::Kinematic, object_layer(BodyTree::moving, *layer));
    settings.mUserData = std::bit_cast<JPH::uint64>(entity);
    settings.mCollisionGroup = engine.group_of(entity, entity, /*choosy=*/true);
    settings.mMaxLinearVelocity = 2000;
    remove(entity);
    Result<JPH::Body*> body = engine.add(settings);
    CAIRN_TRY(body);
    link.body = *body;
    links_.put(entity, std::move(link));
    space_.watch(entity);
    return {};
}

void Characters::remove(Entity entity) {
    if (Link* link = links_.find(entity)) {
        space_.engine()->remove(*link->body);
        *link = {};
    }
}

void Characters::wake(Entity entity) {
    space_.engine()->wake_around(*body_of(entity));
}

void Characters::place_body(Link& link, const Vec3& position) {
    Engine& engine = *space_.engine();
    engine.wake_around(*link.body);
    engine.bodies().SetPosition(link.body->GetID(), body_position(position), JPH::EActivation::Activate);
    link.position = position;
}

Status Characters::follow_entity(Entity entity) {
    Link* link = links_.find(entity);
    if (link == nullptr || !world_.entities.alive(entity)) {
        return {};
    }
    Result<Vec3> position = position_of(entity);
    if (position && *position != link->position) {
        if (glm::distance(*position, link->position) > longest_nudge) {
            Character& part = *links_.parts.find(entity);
            part.grounded = false;
            part.ground = {};
            world_.transforms.jump(entity);
        }
        place_body(*link, *position);
    }
    space_.watch(entity);
    return position ? Status() : blame(world_, entity, "Character", std::move(position.error()));
}

/// Its body falls asleep like any other, and is woken by whatever changes around it without moving.
bool Characters::is_at_rest(const Character& part, const Link& link) {
    if (link.body->IsActive() || !part.grounded || part.crouch != part.crouching || part.velocity != Vec3(0) ||
        part.desired_velocity != Vec3(0) || part.air_velocity != Vec3(0)) {
        return false;
    }
    Engine& engine = *space_.engine();
    JPH::AABox reach = link.body->GetWorldSpaceBounds();
    reach.ExpandBy(JPH::Vec3::sReplicate(0.1F));
    const JPH::Body* ground = space_.solid_of(part.ground);
    return (ground == nullptr || !ground->IsActive()) &&
           std::ranges::none_of(engine.within(reach, BodyTree::moving),
                                [&](JPH::BodyID id) { return engine.body(id).IsActive(); });
}

void Characters::set_stance(Character& part, Link& link, bool crouching) {
    Engine& engine = *space_.engine();
    const JPH::Shape* shape = crouching ? link.crouched : link.standing;
    part.crouching = crouching;
    link.capsule->SetShape(shape, FLT_MAX, {}, {}, {}, {}, engine.scratch());
    engine.wake_around(*link.body);
    engine.bodies().SetShape(link.body->GetID(), shape, false, JPH::EActivation::Activate);
}

void Characters::report_touches(Entity entity, const Character& part, const Link& link, const Vec3& approach) {
    for (const JPH::CharacterVirtual::Contact& contact : link.capsule->GetActiveContacts()) {
        if (is_touch(contact)) {
            const JPH::Body& other = space_.engine()->body(contact.mBodyB);
            const Vec3 normal = from_jolt(contact.mContactNormal);
            const double closing = glm::dot(from_jolt(contact.mLinearVelocity) - approach, normal);
            const double lightness =
                1 / part.mass + (other.IsDynamic() ? other.GetMotionProperties()->GetInverseMass() : 0);
            space_.touches().note(entity, entity_of(other),
                                  {from_jolt(contact.mPosition), normal, std::max(closing, 0.0) / lightness});
        }
    }
}

Status Characters::move(Entity entity, Character& part, Link& link) {
    const Vec3 start = link.position;
    const Vec3 approach = part.desired_velocity + part.air_velocity;
    link.capsule->SetPosition(to_jolt(start));
    Gait gait(space_, part, *link.capsule, *link.body, pushed_);
    if (part.crouch != part.crouching && (part.crouch || gait.has_room_for(*link.standing))) {
        set_stance(part, link, part.crouch);
    }
    const double turn = gait.go(world_.dt);
    report_touches(entity, part, link, approach);

    Transforms& transforms = world_.transforms;
    if (turn != 0) {
        transforms.set_world_rotation(
            entity, glm::normalize(glm::angleAxis(turn, Vec3(0, 1, 0)) * transforms.world_rotation(entity)));
    }
    // The step moves its body along with the ground, so that it does not hold back what rides beside it.
    JPH::BodyInterface& bodies = space_.engine()->bodies();
    const bool has_drifted = !link.body->GetLinearVelocity().IsNearZero(0);
    bodies.SetLinearVelocity(link.body->GetID(), to_jolt(part.ground_velocity));
    if (part.velocity != Vec3(0)) {
        CAIRN_TRY(transforms.set_world_position(entity, from_jolt(link.capsule->GetPosition())));
    }
    if (part.velocity != Vec3(0) || has_drifted) {
        place_body(link, transforms.world_position(entity));
    }
    space_.triggers().note_mover(entity, link.position - start);
    return {};
}

Status Characters::step() {
    pushed_.clear();
    for (const PartStore::Slot slot : links_.parts.order()) {
        const Entity entity = slot != PartStore::no_slot ? links_.parts.owner(slot) : Entity();
        Link* link = links_.find(entity);
        if (link == nullptr) {
            continue;
        }
        // The step may have moved its parent.
        CAIRN_TRY(follow_entity(entity));
        Character& part = links_.parts.at(slot);
        if (is_at_rest(part, *link)) {
            space_.touches().hold(entity);
        } else if (Status moved = move(entity, part, *link); !moved) {
            return blame(world_, entity, "Character", std::move(moved.error()));
        }
    }
    for (const JPH::BodyID id : pushed_) {
        space_.read_velocities(entity_of(space_.engine()->body(id)));
    }
    return {};
}

void Characters::save(ByteWriter& out) {
    links_.parts.each([&](Entity entity, const Character& part) {
        std::apply([&](const auto&... findings) { out.put(true, entity, findings...); }, findings_of(part));
    });
    out.put(false);
}

Status Characters::restore(ByteReader& in) {
    // Without a record, each stands up in the first step if it has room to.
    links_.parts.each([](Entity /*entity*/, Character& part) { part.crouching = true; });
    while (in.get<bool>()) {
        const auto entity = in.get<Entity>();
        Character gone;
        Character* part = world_.entities.exists(entity) ? links_.parts.find(entity) : nullptr;
        std::apply([&]<class... T>(T&... findings) { ((findings = in.get<T>()), ...); },
                   findings_of(part != nullptr ? *part : gone));
    }
    for (const Entity entity : owners_of(links_.parts)) {
        if (Status made = make(entity, ""); !made) {
            return blame(world_, entity, "Character", std::move(made.error()));
        }
    }
    return {};
}

} // namespace cairn
