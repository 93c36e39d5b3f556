#include "character_system.hpp"

#include "bodies/body_system.hpp"
#include "character_mover.hpp"
#include "physics_world.hpp"
#include "triggers/trigger_system.hpp"

#include <cairn/world/queries.hpp>

#include <Jolt/Physics/Body/BodyCreationSettings.h>

namespace cairn {
namespace {

/// When a script moves a character farther than this, in metres, the move is a teleport.
constexpr double teleport_distance = 1;

JPH::Vec3 body_position(const Vec3& feet) {
    return to_jolt(feet + Vec3(0, character_padding, 0));
}

/// The results of the last step, of a `Character` or a `CharacterSystem::Saved`.
auto step_results(auto& part) {
    return std::tie(part.velocity, part.grounded, part.crouching, part.ground, part.ground_normal, part.ground_velocity,
                    part.foothold, part.downhill);
}

} // namespace

JPH::Body* CharacterSystem::body_of(Entity entity) {
    const State* state = states_.find(entity);
    return state != nullptr ? state->body : nullptr;
}

Result<Vec3> CharacterSystem::position_of(Entity entity) {
    const Vec3 position = world_.transforms.world_position(entity);
    return glm::length(position) < 1e13 ? Result<Vec3>(position)
                                        : fail("a character cannot be as far away as {}", describe(position));
}

Status CharacterSystem::build(Entity entity, AssignedField assigned) {
    return world_.loading ? Status() : create(entity, assigned);
}

Status CharacterSystem::create(Entity entity, AssignedField assigned) {
    JoltSystem& jolt = physics_.ensure_jolt();
    const Character& part = *states_.parts.find(entity);
    Result<int> layer = physics_.layers().find(part.layer);
    if (!layer) {
        return field_error<&Character::layer>(std::move(layer.error()), assigned);
    }
    Result<Vec3> position = position_of(entity);
    CAIRN_TRY(position);
    State state{.position = *position};
    for (const auto& [height, target] :
         {std::pair(part.height, &state.standing), {part.crouched_height(), &state.crouched}}) {
        Shape shape{
            .type = ShapeType::capsule, .radius = part.radius, .height = height, .position = {0, height / 2, 0}};
        Result<Collider> collider = physics_.colliders().get(world_, {}, {&shape, 1}, Vec3(1));
        CAIRN_TRY(collider);
        *target = *collider;
    }

    JPH::CharacterVirtualSettings capsule;
    capsule.mID = JPH::CharacterID(entity.index);
    capsule.mShape = part.crouching ? state.crouched : state.standing;
    capsule.mCharacterPadding = character_padding;
    capsule.mSupportingVolume = {JPH::Vec3::sAxisY(), -static_cast<float>(part.radius)};
    // Less than a tick at the slowest time scale.
    capsule.mMinTimeRemaining = 1e-7F;
    state.capsule = new JPH::CharacterVirtual(&capsule, to_jolt(*position), JPH::Quat::sIdentity(), &jolt.system());

    JPH::BodyCreationSettings settings(capsule.mShape, body_position(*position), JPH::Quat::sIdentity(),
                                       JPH::EMotionType::Kinematic, object_layer(BroadPhaseTree::moving, *layer));
    settings.mUserData = std::bit_cast<JPH::uint64>(entity);
    settings.mCollisionGroup = jolt.collision_group(entity, entity, /*uses_filter=*/true);
    settings.mMaxLinearVelocity = 2000;
    remove(entity);
    Result<JPH::Body*> body = jolt.add(settings);
    CAIRN_TRY(body);
    state.body = *body;
    states_.put(entity, std::move(state));
    physics_.watch(entity);
    return {};
}

void CharacterSystem::remove(Entity entity) {
    if (State* state = states_.find(entity)) {
        physics_.jolt()->remove(*state->body);
        *state = {};
    }
}

void CharacterSystem::wake(Entity entity) {
    physics_.jolt()->wake_around(*body_of(entity));
}

void CharacterSystem::place_body(State& state, const Vec3& position) {
    JoltSystem& jolt = *physics_.jolt();
    jolt.wake_around(*state.body);
    jolt.body_interface().SetPosition(state.body->GetID(), body_position(position), JPH::EActivation::Activate);
    state.position = position;
}

Status CharacterSystem::sync_from_entity(Entity entity) {
    State* state = states_.find(entity);
    if (state == nullptr || !world_.entities.alive(entity)) {
        return {};
    }
    Result<Vec3> position = position_of(entity);
    if (position && *position != state->position) {
        if (glm::distance(*position, state->position) > teleport_distance) {
            Character& part = *states_.parts.find(entity);
            part.grounded = false;
            part.ground = {};
            world_.transforms.mark_teleported(entity);
        }
        place_body(*state, *position);
    }
    physics_.watch(entity);
    return position ? Status() : in_part(world_, entity, "Character", std::move(position.error()));
}

/// The character's kinematic body sleeps like any other, and is woken by nearby changes that are not motion.
bool CharacterSystem::is_at_rest(const Character& part, const State& state) {
    if (state.body->IsActive() || !part.grounded || part.crouch != part.crouching || part.velocity != Vec3(0) ||
        part.desired_velocity != Vec3(0) || part.air_velocity != Vec3(0)) {
        return false;
    }
    JoltSystem& jolt = *physics_.jolt();
    JPH::AABox box = state.body->GetWorldSpaceBounds();
    box.ExpandBy(JPH::Vec3::sReplicate(0.1F));
    const JPH::Body* ground = physics_.body_of(part.ground);
    return (ground == nullptr || !ground->IsActive()) &&
           std::ranges::none_of(jolt.bodies_in(box, BroadPhaseTree::moving),
                                [&](JPH::BodyID id) { return jolt.body(id).IsActive(); });
}

void CharacterSystem::set_stance(Character& part, State& state, bool crouching) {
    JoltSystem& jolt = *physics_.jolt();
    const JPH::Shape* shape = crouching ? state.crouched : state.standing;
    part.crouching = crouching;
    state.capsule->SetShape(shape, FLT_MAX, {}, {}, {}, {}, jolt.temp_allocator());
    jolt.wake_around(*state.body);
    jolt.body_interface().SetShape(state.body->GetID(), shape, false, JPH::EActivation::Activate);
}

void CharacterSystem::report_contacts(Entity entity, const Character& part, const State& state, const Vec3& approach) {
    for (const JPH::CharacterVirtual::Contact& contact : state.capsule->GetActiveContacts()) {
        if (is_touching(contact)) {
            const JPH::Body& other = physics_.jolt()->body(contact.mBodyB);
            const Vec3 normal = from_jolt(contact.mContactNormal);
            const double closing = glm::dot(from_jolt(contact.mLinearVelocity) - approach, normal);
            const double inverse_mass =
                1 / part.mass + (other.IsDynamic() ? other.GetMotionProperties()->GetInverseMass() : 0);
            physics_.contacts().add_contact(
                entity, entity_of(other),
                {from_jolt(contact.mPosition), normal, std::max(closing, 0.0) / inverse_mass});
        }
    }
}

Status CharacterSystem::move(Entity entity, Character& part, State& state) {
    const Vec3 start = state.position;
    const Vec3 approach = part.desired_velocity + part.air_velocity;
    state.capsule->SetPosition(to_jolt(start));
    CharacterMover mover(physics_, part, *state.capsule, *state.body, pushed_);
    if (part.crouch != part.crouching && (part.crouch || mover.has_room_for(*state.standing))) {
        set_stance(part, state, part.crouch);
    }
    const double turn = mover.move(world_.dt);
    report_contacts(entity, part, state, approach);

    Transforms& transforms = world_.transforms;
    if (turn != 0) {
        transforms.set_world_rotation(
            entity, glm::normalize(glm::angleAxis(turn, Vec3(0, 1, 0)) * transforms.world_rotation(entity)));
    }
    // The next step moves the character's body with the ground, so that it does not block bodies riding beside it.
    JPH::BodyInterface& bodies = physics_.jolt()->body_interface();
    const bool has_drifted = !state.body->GetLinearVelocity().IsNearZero(0);
    bodies.SetLinearVelocity(state.body->GetID(), to_jolt(part.ground_velocity));
    if (part.velocity != Vec3(0)) {
        CAIRN_TRY(transforms.set_world_position(entity, from_jolt(state.capsule->GetPosition())));
    }
    if (part.velocity != Vec3(0) || has_drifted) {
        place_body(state, transforms.world_position(entity));
    }
    physics_.triggers().record_motion(entity, state.position - start);
    return {};
}

Status CharacterSystem::step() {
    pushed_.clear();
    for (const PartStore::Slot slot : states_.parts.order(Side::shared)) {
        const Entity entity = slot != PartStore::no_slot ? states_.parts.owner(slot) : Entity();
        State* state = states_.find(entity);
        if (state == nullptr) {
            continue;
        }
        // The step may have moved its parent.
        CAIRN_TRY(sync_from_entity(entity));
        Character& part = states_.parts.at(slot);
        if (is_at_rest(part, *state)) {
            physics_.contacts().retain_contacts(entity);
        } else if (Status moved = move(entity, part, *state); !moved) {
            return in_part(world_, entity, "Character", std::move(moved.error()));
        }
    }
    for (const JPH::BodyID id : pushed_) {
        physics_.bodies().read_velocities(entity_of(physics_.jolt()->body(id)));
    }
    return {};
}

std::vector<CharacterSystem::Saved> CharacterSystem::save() {
    std::vector<Saved> saved;
    states_.parts.each(
        [&](Entity entity, const Character& part) { step_results(saved.emplace_back(entity)) = step_results(part); });
    return saved;
}

Status CharacterSystem::restore(std::span<const Saved> saved) {
    // A character without saved results starts crouched, and stands up in the first step if it has room to.
    states_.parts.each([](Entity /*entity*/, Character& part) { part.crouching = true; });
    for (const Saved& character : saved) {
        if (Character* part =
                world_.entities.exists(character.entity) ? states_.parts.find(character.entity) : nullptr) {
            step_results(*part) = step_results(character);
        }
    }
    for (const Entity entity : owners_of(states_.parts)) {
        if (Status created = create(entity, {}); !created) {
            return in_part(world_, entity, "Character", std::move(created.error()));
        }
    }
    return {};
}

} // namespace cairn
