#include "character_system.hpp"

#include "bodies/body_system.hpp"
#include "character_mover.hpp"
#include "physics_world.hpp"
#include "triggers/trigger_system.hpp"
#include "water/water_system.hpp"

#include <cairn/world/queries.hpp>

#include <Jolt/Physics/Body/BodyCreationSettings.h>

namespace cairn {
namespace {

/// When a script moves a character farther than this, in metres, the move is a teleport.
constexpr double teleport_distance = 1;

/// Where a `State::floor` has the point that the capsule stands on.
constexpr std::size_t floor_point_at = 12;

Vec3 body_position(const Vec3& feet) {
    return feet + Vec3(0, character_padding, 0);
}

/// The results of the last step, of a `Character` or a `CharacterSystem::Results`.
auto step_results(auto& part) {
    return std::tie(part.velocity, part.grounded, part.crouching, part.ground, part.ground_normal, part.ground_velocity,
                    part.foothold, part.downhill, part.swimming);
}

} // namespace

void CharacterSystem::Results::serialize(Archive& archive) {
    archive(velocity, grounded, crouching, ground, ground_normal, ground_velocity, foothold, downhill, swimming);
    archive.expect(!ground.is_local() && glm::length(velocity) < 1e30 && glm::length(ground_normal) < 1.01 &&
                   glm::length(ground_velocity) < 1e4 && foothold >= 0 && foothold < 1e4 &&
                   glm::length(downhill) < 1.01);
}

void CharacterSystem::State::serialize(Archive& archive) {
    archive(entity, results, floor);
    // The two IDs are only compared with others before a move replaces them.
    const auto ground_state = ByteReader({floor.data(), floor.size()}).get<std::uint32_t>();
    archive.expect(ground_state <= static_cast<std::uint32_t>(JPH::CharacterBase::EGroundState::InAir) &&
                   are_floats_within({floor.data() + floor_point_at, floor.size() - floor_point_at}, 1e18));
}

JPH::Body* CharacterSystem::body_of(Entity entity) {
    const State* state = states_.find(entity);
    return state != nullptr ? &physics_.jolt()->body(state->id) : nullptr;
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
    if (!part.enabled) {
        const Character at_rest;
        step_results(*states_.parts.find(entity)) = step_results(at_rest);
        return {};
    }
    Result<Vec3> position = position_of(entity);
    CAIRN_TRY(position);
    const JoltOrigin& origin = jolt.origin_for(*position);
    State state{.entity = entity, .position = *position};
    for (const auto& [height, target] :
         {std::pair(part.height, &state.standing), {part.crouched_height(), &state.crouched}}) {
        Shape shape{
            .type = ShapeType::capsule, .radius = part.radius, .height = height, .position = {0, height / 2, 0}};
        Result<Collider> collider = physics_.colliders().get(world_, {}, {&shape, 1}, Vec3(1)).transform(shape_of);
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
    state.capsule =
        new JPH::CharacterVirtual(&capsule, origin.to_local(*position), JPH::Quat::sIdentity(), &jolt.system());

    JPH::BodyCreationSettings settings(capsule.mShape, origin.to_local(body_position(*position)),
                                       JPH::Quat::sIdentity(), JPH::EMotionType::Kinematic,
                                       object_layer(BroadPhaseTree::moving, *layer));
    settings.mUserData = std::bit_cast<JPH::uint64>(entity);
    settings.mCollisionGroup = jolt.collision_group(entity, entity, /*uses_filter=*/true);
    settings.mMaxLinearVelocity = 2000;
    remove(entity);
    Result<JPH::Body*> body = jolt.add(settings);
    CAIRN_TRY(body);
    state.id = (*body)->GetID();
    capture(part, state);
    states_.edit(entity) = std::move(state);
    physics_.watch(entity);
    return {};
}

void CharacterSystem::capture(const Character& part, State& state) {
    step_results(state.results) = step_results(part);
    state.capsule->CharacterBase::SaveState(writer_);
    writer_.take(state.floor);
}

void CharacterSystem::remove(Entity entity) {
    if (const JPH::Body* body = body_of(entity)) {
        physics_.jolt()->remove(*body);
        states_.edit(entity) = {};
    }
}

void CharacterSystem::wake(Entity entity) {
    if (const JPH::Body* body = body_of(entity)) {
        physics_.jolt()->wake_around(*body);
    }
}

Status CharacterSystem::follow_enabled(Entity entity) {
    Character& part = *states_.parts.find(entity);
    if (part.enabled == (body_of(entity) != nullptr)) {
        return {};
    }
    part.air_velocity = Vec3(0);
    states_.parts.mark_state_changed(states_.parts.slot_of(entity));
    remove(entity);
    if (!part.enabled) {
        switched_off.push_back(entity);
    }
    return build(entity);
}

void CharacterSystem::place_body(State& state, const Vec3& position) {
    JoltSystem& jolt = *physics_.jolt();
    jolt.wake_around(jolt.body(state.id));
    jolt.body_interface().SetPosition(state.id, jolt.origin().to_local(body_position(position)),
                                      JPH::EActivation::Activate);
    state.position = position;
}

Status CharacterSystem::sync_from_entity(Entity entity) {
    const State* state = states_.find(entity);
    if (state == nullptr || !world_.entities.alive(entity)) {
        return {};
    }
    Result<Vec3> position = position_of(entity);
    if (position && *position != state->position) {
        State& moved = states_.edit(entity);
        if (glm::distance(*position, moved.position) > teleport_distance) {
            Character& part = *states_.parts.find(entity);
            part.grounded = false;
            part.ground = {};
            step_results(moved.results) = step_results(part);
            world_.transforms.mark_teleported(entity);
        }
        place_body(moved, *position);
    }
    physics_.watch(entity);
    return position ? Status() : in_part(world_, entity, "Character", std::move(position.error()));
}

/// The character's kinematic body sleeps like any other, and is woken by nearby changes that are not motion.
bool CharacterSystem::is_at_rest(const Character& part, const State& state) {
    JoltSystem& jolt = *physics_.jolt();
    if (jolt.body(state.id).IsActive() || !part.grounded || part.crouch != part.crouching || part.velocity != Vec3(0) ||
        part.desired_velocity != Vec3(0) || part.air_velocity != Vec3(0)) {
        return false;
    }
    JPH::AABox box = jolt.body(state.id).GetWorldSpaceBounds();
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
    jolt.wake_around(jolt.body(state.id));
    jolt.body_interface().SetShape(state.id, shape, false, JPH::EActivation::Activate);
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
                {physics_.jolt()->origin().to_world(contact.mPosition), normal, std::max(closing, 0.0) / inverse_mass});
        }
    }
}

Status CharacterSystem::move(Entity entity, Character& part, State& state, const std::optional<WaterPoint>& water) {
    const Vec3 start = state.position;
    const Vec3 approach = part.desired_velocity + part.air_velocity;
    JoltSystem& jolt = *physics_.jolt();
    StateReader floor(state.floor);
    state.capsule->CharacterBase::RestoreState(floor);
    state.capsule->SetShape(part.crouching ? state.crouched : state.standing, FLT_MAX, {}, {}, {}, {},
                            jolt.temp_allocator());
    const JPH::Vec3 before = jolt.origin().to_local(start);
    state.capsule->SetPosition(before);
    CharacterMover mover(physics_, part, *state.capsule, jolt.body(state.id), pushed_);
    if (part.crouch != part.crouching && (part.crouch || mover.has_room_for(*state.standing))) {
        set_stance(part, state, part.crouch);
    }
    const double turn = mover.move(world_.dt, part.can_swim ? water : std::nullopt);
    const JPH::Vec3 after = state.capsule->GetPosition();
    Vec3 end = jolt.origin().to_world(after);
    if (is_coarse(before)) {
        const Vec3 wanted = (part.desired_velocity + part.air_velocity + part.ground_velocity) * world_.dt;
        const Vec3 moved = from_jolt(after) - from_jolt(before) + rounding_loss(before, wanted, after);
        end = {start.x + moved.x, end.y, start.z + moved.z};
        part.velocity = {moved.x / world_.dt, part.velocity.y, moved.z / world_.dt};
    }
    report_contacts(entity, part, state, approach);
    capture(part, state);
    states_.parts.mark_state_changed(states_.parts.slot_of(entity));
    jolt.mark_changed(state.id);

    Transforms& transforms = world_.transforms;
    if (turn != 0) {
        transforms.set_world_rotation(
            entity, glm::normalize(glm::angleAxis(turn, Vec3(0, 1, 0)) * transforms.world_rotation(entity)));
    }
    // The next step moves the character's body with the ground, so that it does not block bodies riding beside it.
    const bool has_drifted = !jolt.body(state.id).GetLinearVelocity().IsNearZero(0);
    jolt.body_interface().SetLinearVelocity(state.id, to_jolt(part.ground_velocity));
    if (part.velocity != Vec3(0)) {
        CAIRN_TRY(transforms.set_world_position(entity, end));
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
        // It is in no snapshot, so one that is switched off must not keep it.
        const bool is_carried = entity && std::exchange(states_.parts.at(slot).is_carried, false);
        if (states_.find(entity) == nullptr) {
            continue;
        }
        // The step may have moved its parent.
        CAIRN_TRY(sync_from_entity(entity));
        Character& part = states_.parts.at(slot);
        const std::optional<WaterPoint> water = physics_.water().wet_character(entity, states_.at(slot).position);
        if (is_carried) {
            part.grounded = false;
            part.ground = {};
            part.velocity = part.ground_velocity = Vec3(0);
            step_results(states_.edit(entity).results) = step_results(part);
            physics_.triggers().record_motion(entity, Vec3(0));
        } else if (!(water && water->depth > part.height / 2) && is_at_rest(part, states_.at(slot))) {
            physics_.contacts().retain_contacts(entity);
        } else if (Status moved = move(entity, part, states_.edit(entity), water); !moved) {
            return in_part(world_, entity, "Character", std::move(moved.error()));
        }
    }
    for (const JPH::BodyID id : pushed_) {
        physics_.bodies().read_velocities(entity_of(physics_.jolt()->body(id)));
    }
    return {};
}

void CharacterSystem::list_movers(std::vector<Mover>& movers) const {
    // A character is more likely than a crate to be what a player is looking at.
    constexpr int weight = 8;
    for (std::size_t slot = 0; slot < states_.table().size; ++slot) {
        if (states_.at(slot).entity) {
            movers.push_back({states_.at(slot).position, weight});
        }
    }
}

void CharacterSystem::follow_origin(const JoltOrigin& old) {
    JoltSystem& jolt = *physics_.jolt();
    for (std::size_t slot = 0; slot < states_.table().size; ++slot) {
        if (states_.at(slot).entity) {
            State& state = states_.edit_slot(slot);
            jolt.place_again(state.id, body_position(state.position));
            JPH::Float3 point{};
            std::memcpy(static_cast<void*>(&point), &state.floor[floor_point_at], sizeof point);
            jolt.origin().to_local(old.to_world(JPH::Vec3(point))).StoreFloat3(&point);
            std::memcpy(&state.floor[floor_point_at], &point, sizeof point);
        }
    }
}

void CharacterSystem::rewind(const Snapshot& target) {
    switched_off.clear();
    states_.rewind(target, [&](std::size_t slot, const State& old) {
        if (Character* part = world_.entities.exists(old.entity) ? states_.parts.find(old.entity) : nullptr;
            part != nullptr && !part->enabled) {
            const Character at_rest;
            step_results(*part) = step_results(at_rest);
        }
        if (const State& state = states_.at(slot); state.entity) {
            step_results(*states_.parts.find(state.entity)) = step_results(state.results);
            physics_.watch(state.entity);
        }
    });
}

Status CharacterSystem::restore(std::span<const State> saved) {
    // A character without saved results starts crouched, and stands up in the first step if it has room to.
    states_.parts.each([](Entity /*entity*/, Character& part) { part.crouching = true; });
    for (const State& character : saved) {
        if (Character* part =
                world_.entities.exists(character.entity) ? states_.parts.find(character.entity) : nullptr) {
            step_results(*part) = step_results(character.results);
        }
    }
    for (const Entity entity : owners_of(states_.parts)) {
        if (Status created = create(entity, {}); !created) {
            return in_part(world_, entity, "Character", std::move(created.error()));
        }
    }
    for (const State& character : saved) {
        if (states_.find(character.entity) != nullptr) {
            states_.edit(character.entity).floor = character.floor;
        }
    }
    return {};
}

} // namespace cairn
