#include "body_system.hpp"

#include "joints/joint_system.hpp"
#include "physics_world.hpp"
#include "poses.hpp"
#include "triggers/trigger_system.hpp"
#include "water/water_system.hpp"

#include <Jolt/Physics/Body/BodyCreationSettings.h>

#include <cmath>

namespace cairn {
namespace {

constexpr double max_speed = 1000;
/// In metres. A longer scripted move in a save is taken as a teleport.
constexpr double max_saved_drive = 1e6;

/// In rad/s: 200, or more if a small body needs that to roll at 100 m/s.
double max_spin_of(const JPH::Shape& shape) {
    const Vec3 half = from_jolt(shape.GetLocalBounds().GetExtent());
    std::array sides{half.x, half.y, half.z};
    std::ranges::sort(sides);
    // A coin, a ball and a pencil all roll on their median extent.
    return std::max(200.0, 100 / std::max(sides[1], 1e-4));
}

/// Jolt treats an inertia below 1e-6 kg m^2 as a mistake and substitutes that of a ball of radius 1 m. This sets the
/// true inertia.
void set_inertia(JPH::Body& body, double mass) {
    JPH::MassProperties solid = body.GetShape()->GetMassProperties();
    const float size = solid.mInertia.GetDiagonal3().ReduceMax();
    solid.mInertia = solid.mInertia * (1 / size);
    JPH::Mat44 axes{};
    JPH::Vec3 moments{};
    if (std::isnormal(size) && solid.DecomposePrincipalMomentsOfInertia(axes, moments)) {
        const Vec3 inertia = from_jolt(moments) * (mass * size / solid.mMass);
        body.GetMotionProperties()->SetInverseInertia(to_jolt(1.0 / inertia), axes.GetQuaternion());
    }
}

EdgeRounding edge_rounding_of(const Body& part) {
    if (part.motion != Motion::dynamic) {
        return EdgeRounding::sharp;
    }
    return part.shapes.size() > 1 ? EdgeRounding::barely_rounded : EdgeRounding::rounded;
}

JPH::EMotionType motion_type_of(Motion motion) {
    constexpr std::array types{JPH::EMotionType::Dynamic, JPH::EMotionType::Static, JPH::EMotionType::Kinematic};
    return types[static_cast<int>(motion)];
}

void report_if_static(PhysicsWorld& physics, const JPH::Body& body) {
    if (physics.static_listener && body.IsStatic()) {
        physics.static_listener(physics.jolt()->origin().to_world(body.GetWorldSpaceBounds()));
    }
}

} // namespace

JPH::Body* BodySystem::body_of(Entity entity) {
    const State* state = states_.find(entity);
    return state != nullptr ? &physics_.jolt()->body(state->id) : nullptr;
}

Vec3 BodySystem::remainder_of(const Vec3& position) const {
    const JoltOrigin& origin = physics_.jolt()->origin();
    const JPH::Vec3 local = origin.to_local(position);
    return is_coarse(local) ? position - origin.to_world(local) : Vec3(0);
}

Result<BodySystem::State> BodySystem::initial_state(Entity entity) {
    const Result<Pose> pose = collider_pose(world_, entity);
    CAIRN_TRY(pose);
    physics_.jolt()->origin_for(pose->position);
    State state{.entity = entity,
                .teleports = world_.transforms.teleport_stamp(entity),
                .pose = *pose,
                .remainder = remainder_of(pose->position)};
    if (const auto saved = loading_.find(entity.index); saved != loading_.end()) {
        state.pose = saved_pose_if_near(saved->second.pose, *pose);
        state.remainder = glm::length(saved->second.remainder) < 1 ? saved->second.remainder : Vec3(0);
        const std::optional<Pose>& from = saved->second.driven_from;
        if (from && parts_.find(entity)->motion == Motion::kinematic &&
            glm::distance(from->position, pose->position) < max_saved_drive &&
            std::abs(glm::length(from->rotation) - 1) < 1e-6) {
            state.driven_from = from;
        }
    }
    return state;
}

Status BodySystem::build(Entity entity, AssignedField assigned) {
    JoltSystem& jolt = physics_.ensure_jolt();
    Body& part = *parts_.find(entity);
    // A hull or a mesh that names no model is given its entity's.
    parts_.mark_changed(parts_.slot_of(entity));
    Result<State> state = initial_state(entity);
    CAIRN_TRY(state);
    Result<int> layer = physics_.layers().find(part.layer);
    if (!layer) {
        return field_error<&Body::layer>(std::move(layer.error()), assigned);
    }
    const bool is_dynamic = part.motion == Motion::dynamic;
    auto collider = (is_dynamic ? reject_meshes(part.shapes, "a dynamic body") : Status()).and_then([&] {
        return physics_.colliders().get(world_, entity, part.shapes, state->pose.scale, edge_rounding_of(part),
                                        physics_.saved_geometries(entity, /*is_trigger=*/false));
    });
    if (!collider) {
        return field_error<&Body::shapes>(std::move(collider.error()), assigned);
    }

    const BroadPhaseTree tree = part.motion == Motion::fixed ? BroadPhaseTree::fixed : BroadPhaseTree::moving;
    JPH::BodyCreationSettings settings(collider->shape.GetPtr(), jolt.origin().to_local(state->pose.position),
                                       to_jolt(state->pose.rotation), motion_type_of(part.motion),
                                       object_layer(tree, *layer));
    settings.mUserData = std::bit_cast<JPH::uint64>(entity);
    // A mesh has no inertia to calculate, and only a dynamic body uses its own.
    settings.mOverrideMassProperties = is_dynamic ? JPH::EOverrideMassProperties::CalculateInertia
                                                  : JPH::EOverrideMassProperties::MassAndInertiaProvided;
    settings.mMassPropertiesOverride = {static_cast<float>(part.mass), JPH::Mat44::sIdentity()};
    settings.mMaxLinearVelocity = max_speed;
    settings.mMaxAngularVelocity = static_cast<float>(max_spin_of(*collider->shape));
    // Jolt sweeps such a body only in the steps in which it moves far for its size.
    settings.mMotionQuality = is_dynamic ? JPH::EMotionQuality::LinearCast : JPH::EMotionQuality::Discrete;

    remove(entity);
    Result<JPH::Body*> body = jolt.add(settings);
    CAIRN_TRY(body);
    if (is_dynamic) {
        set_inertia(**body, part.mass);
    }
    state->id = (*body)->GetID();
    state->geometries = collider->geometries;
    states_.edit(entity) = *state;
    physics_.watch(entity);
    update_collision_group(entity);
    apply_settings(entity);
    if (!is_dynamic) {
        jolt.wake_around(**body);
    }
    if (part.motion == Motion::fixed) {
        physics_.triggers().recheck_overlaps_of(entity);
    }
    report_if_static(physics_, **body);
    return {};
}

void BodySystem::remove(Entity entity) {
    if (const JPH::Body* body = body_of(entity)) {
        report_if_static(physics_, *body);
        physics_.joints().detach_from(entity);
        physics_.jolt()->remove(*body);
        states_.edit(entity) = {};
    }
}

void BodySystem::apply_settings(Entity entity) {
    Body& part = *parts_.find(entity);
    JPH::Body& body = *body_of(entity);
    physics_.jolt()->mark_changed(body.GetID());
    body.SetFriction(static_cast<float>(part.friction));
    body.SetRestitution(static_cast<float>(part.restitution));
    if (part.watertight) {
        physics_.water().expect_dry_hulls();
    }
    if (!body.IsStatic()) {
        JPH::MotionProperties& motion = *body.GetMotionProperties();
        motion.SetLinearDamping(static_cast<float>(part.linear_damping));
        motion.SetAngularDamping(static_cast<float>(part.angular_damping));
        motion.SetGravityFactor(static_cast<float>(part.gravity_scale));
        physics_.jolt()->body_interface().ActivateBody(body.GetID());
    }
    const std::pair velocities(part.velocity, part.angular_velocity);
    set_velocities(entity, part.velocity, part.angular_velocity);
    if (world_.loading) {
        std::tie(part.velocity, part.angular_velocity) = velocities;
    }
}

void BodySystem::update_collision_group(Entity entity) {
    const bool uses_filter = !parts_.find(entity)->ignore.empty() || physics_.joints().has_joints(entity);
    JPH::Body& body = *body_of(entity);
    body.SetCollisionGroup(physics_.jolt()->collision_group(entity, physics_.carrier_of(entity), uses_filter));
    physics_.jolt()->mark_changed(body.GetID());
}

void BodySystem::set_velocities(Entity entity, const Vec3& linear, const Vec3& angular) {
    Body& part = *parts_.find(entity);
    JPH::Body& body = *body_of(entity);
    const bool moves = !body.IsStatic();
    part.velocity = moves ? clamp_length(linear, max_speed) : Vec3(0);
    part.angular_velocity =
        moves ? clamp_length(angular, body.GetMotionProperties()->GetMaxAngularVelocity()) : Vec3(0);
    parts_.mark_state_changed(parts_.slot_of(entity));
    if (moves) {
        // A slow kinematic body must not sleep, because nothing would start it moving again.
        body.SetAllowSleeping(part.can_sleep && !(body.IsKinematic() && has_velocity(part)));
        physics_.jolt()->body_interface().SetLinearAndAngularVelocity(body.GetID(), to_jolt(part.velocity),
                                                                      to_jolt(part.angular_velocity));
        // Jolt detects rest by the distance moved, and would put a gently pushed body to sleep.
        if (has_velocity(part)) {
            body.ResetSleepTimer();
        }
        physics_.jolt()->mark_changed(body.GetID());
    }
    states_.edit(entity).sleeping = part.sleeping = moves && !body.IsActive();
}

void BodySystem::read_velocities(Entity entity) {
    Body& part = *parts_.find(entity);
    const JPH::Body& body = *body_of(entity);
    part.velocity = from_jolt(body.GetLinearVelocity());
    part.angular_velocity = from_jolt(body.GetAngularVelocity());
    parts_.mark_state_changed(parts_.slot_of(entity));
    states_.edit(entity).sleeping = part.sleeping = !body.IsActive();
}

Result<JPH::Body*> BodySystem::synced_body(Entity entity) {
    CAIRN_TRY(physics_.sync());
    JPH::Body* body = body_of(entity);
    return body != nullptr ? Result<JPH::Body*>(body) : fail("the body has not been started");
}

Status BodySystem::sync_from_entity(Entity entity) {
    if (!has_started(entity) || !world_.entities.alive(entity)) {
        return {};
    }
    Status synced = move_to_entity(states_.edit(entity));
    physics_.watch(entity);
    return synced ? synced : in_part(world_, entity, "Body", std::move(synced.error()));
}

Status BodySystem::move_to_entity(State& state) {
    const Entity entity = state.entity;
    Result<Pose> pose = collider_pose(world_, entity);
    CAIRN_TRY(pose);
    if (!same_scale(pose->scale, state.pose.scale)) {
        return build(entity);
    }
    const JPH::Body& body = physics_.jolt()->body(state.id);
    if (body.IsDynamic() && glm::distance(pose->position, state.pose.position) > 1e-6) {
        world_.transforms.mark_teleported(entity);
    }
    const std::uint32_t teleports = world_.transforms.teleport_stamp(entity);
    const bool teleported = std::exchange(state.teleports, teleports) != teleports;
    if (teleported) {
        state.driven_from.reset();
        update_collision_group(entity);
    }
    if (pose->position == state.pose.position && pose->rotation == state.pose.rotation) {
        return {};
    }
    if (body.IsKinematic() && !teleported && !state.driven_from) {
        state.driven_from = state.pose;
        driven_.push_back(entity);
    }
    state.pose.position = pose->position;
    state.pose.rotation = pose->rotation;
    state.remainder = remainder_of(pose->position);
    update_collision_group(entity);
    physics_.jolt()->wake_around(body);
    report_if_static(physics_, body);
    physics_.jolt()->body_interface().SetPositionAndRotation(state.id,
                                                             physics_.jolt()->origin().to_local(pose->position),
                                                             to_jolt(pose->rotation), JPH::EActivation::Activate);
    report_if_static(physics_, body);
    physics_.jolt()->wake_around(body);
    return {};
}

void BodySystem::follow_origin() {
    for (std::size_t slot = 0; slot < states_.table().size; ++slot) {
        if (states_.at(slot).entity) {
            State& state = states_.edit_slot(slot);
            state.remainder = remainder_of(state.pose.position);
            physics_.jolt()->place_again(state.id, state.pose.position);
        }
    }
}

void BodySystem::rewind(const Snapshot& target) {
    loading_.clear();
    driven_ = target.driven;
    states_.rewind(target.states, [&](std::size_t slot, const State& /*old*/) {
        if (const State& state = states_.at(slot); state.entity) {
            parts_.find(state.entity)->sleeping = state.sleeping;
            accept_rewound_pose(state.entity);
        }
    });
}

void BodySystem::accept_rewound_pose(Entity entity) {
    if (const State* state = states_.find(entity)) {
        physics_.watch(entity);
        if (const std::uint32_t teleports = world_.transforms.teleport_stamp(entity); teleports != state->teleports) {
            states_.edit(entity).teleports = teleports;
        }
    }
}

void BodySystem::prepare(std::span<const State> saved) {
    loading_ = decltype(loading_)(saved.size());
    for (const State& body : saved) {
        loading_[body.entity.index] = body;
    }
}

void BodySystem::restore(const Saved& saved, bool is_exact) {
    prepare({});
    driven_ = saved.driven;
    for (const State& body : saved.bodies) {
        if (is_exact && has_started(body.entity)) {
            states_.edit(body.entity).sleeping = parts_.find(body.entity)->sleeping = body.sleeping;
        }
    }
}

} // namespace cairn
