#include "body_records.hpp"

#include "layers.hpp"
#include "shapes/terrain_shape.hpp"
#include "state_streams.hpp"

namespace cairn {
namespace {

/// The floats of a `BodyMotion`.
struct MotionNumbers {
    JPH::Float3 position;
    JPH::Float4 rotation;
    JPH::Float3 velocity;
    JPH::Float3 spin;
    JPH::Float3 force;
    JPH::Float3 torque;
    std::array<float, 13> sleep_test;
};
static_assert(sizeof(MotionNumbers) + 2 == sizeof(BodyMotion));

MotionNumbers numbers_of(const BodyMotion& motion) {
    MotionNumbers numbers{};
    std::memcpy(static_cast<void*>(&numbers), motion.data() + 1, sizeof numbers);
    return numbers;
}

JPH::Quat rotation_of(const MotionNumbers& numbers) {
    return JPH::Quat(JPH::Vec4::sLoadFloat4(&numbers.rotation));
}

} // namespace

BodyRole role_of(JPH::ObjectLayer layer, const JPH::Shape& shape) {
    if (tree_of(layer) == BroadPhaseTree::triggers) {
        return BodyRole::trigger;
    }
    return shape.GetSubType() == terrain_shape_type ? BodyRole::terrain : BodyRole::solid;
}

BodySetup setup_of(const JPH::Body& body) {
    const JPH::CollisionGroup& group = body.GetCollisionGroup();
    const BodyRole role = role_of(body.GetObjectLayer(), *body.GetShape());
    BodySetup setup{
        .id = body.GetID(),
        .entity = entity_of(body),
        .role = role,
        .motion_type = body.GetMotionType(),
        .layer = body.GetObjectLayer(),
        .shape = role != BodyRole::terrain ? body.GetShape() : nullptr,
        .carrier = group.GetGroupID(),
        .sub_group = group.GetSubGroupID(),
        .uses_filter = group.GetGroupFilter() != nullptr,
        .cache_is_stale = body.IsCollisionCacheInvalid(),
        .friction = body.GetFriction(),
        .restitution = body.GetRestitution(),
    };
    if (!body.IsStatic()) {
        const JPH::MotionProperties& motion = *body.GetMotionProperties();
        setup.quality = motion.GetMotionQuality();
        setup.linear_damping = motion.GetLinearDamping();
        setup.angular_damping = motion.GetAngularDamping();
        setup.gravity_factor = motion.GetGravityFactor();
        setup.max_speed = motion.GetMaxLinearVelocity();
        setup.max_spin = motion.GetMaxAngularVelocity();
        setup.inverse_mass = motion.GetInverseMassUnchecked();
        setup.inverse_inertia = motion.GetInverseInertiaDiagonal();
        setup.inertia_rotation = motion.GetInertiaRotation();
    }
    return setup;
}

JPH::BodyCreationSettings creation_settings(const BodySetup& setup, const JPH::Shape& shape, const BodyMotion& motion) {
    const MotionNumbers numbers = numbers_of(motion);
    const JPH::Quat rotation = rotation_of(numbers);
    JPH::BodyCreationSettings settings(&shape, JPH::Vec3(numbers.position) - rotation * shape.GetCenterOfMass(),
                                       rotation, setup.motion_type, setup.layer);
    settings.mUserData = std::bit_cast<JPH::uint64>(setup.entity);
    settings.mMotionQuality = setup.quality;
    settings.mOverrideMassProperties = JPH::EOverrideMassProperties::MassAndInertiaProvided;
    settings.mMassPropertiesOverride = {1, JPH::Mat44::sIdentity()};
    return settings;
}

void apply_setup(JPH::BodyInterface& bodies, JPH::Body& body, const BodySetup& setup, const JPH::Shape& shape,
                 const JPH::GroupFilter& filter) {
    // These two do nothing if the value is the same.
    bodies.SetShape(setup.id, &shape, false, JPH::EActivation::DontActivate);
    bodies.SetObjectLayer(setup.id, setup.layer);
    body.SetCollisionGroup({setup.uses_filter ? &filter : nullptr, setup.carrier, setup.sub_group});
    if (setup.cache_is_stale) {
        bodies.InvalidateContactCache(setup.id);
    } else {
        body.ValidateContactCacheInternal();
    }
    body.SetFriction(setup.friction);
    body.SetRestitution(setup.restitution);
    if (!body.IsStatic()) {
        JPH::MotionProperties& motion = *body.GetMotionProperties();
        motion.SetLinearDamping(setup.linear_damping);
        motion.SetAngularDamping(setup.angular_damping);
        motion.SetGravityFactor(setup.gravity_factor);
        motion.SetMaxLinearVelocity(setup.max_speed);
        motion.SetMaxAngularVelocity(setup.max_spin);
        motion.SetInverseMass(setup.inverse_mass);
        motion.SetInverseInertia(setup.inverse_inertia, setup.inertia_rotation);
    }
}

bool is_plausible_motion(const BodyMotion& motion, const JPH::Body& body) {
    // In metres. A kinematic body that is swung fast about a distant point ends a little away from its entity.
    constexpr float max_drift = 100;
    // In m/s and rad/s.
    constexpr float max_rate = 2e6;
    const auto is_flag = [](char byte) { return byte == 0 || byte == 1; };
    const MotionNumbers numbers = numbers_of(motion);
    const JPH::Vec3 built_at = body.GetCenterOfMassPosition();
    // Cairn applies forces as impulses, so none is ever pending.
    return is_flag(motion.front()) && is_flag(motion.back()) &&
           are_floats_within({motion.data() + 1, sizeof numbers}, 1e15) &&
           (JPH::Vec3(numbers.position) - built_at).Length() <= max_drift + 1e-6F * built_at.Length() &&
           rotation_of(numbers).IsNormalized(1e-3F) && JPH::Vec3(numbers.velocity).Length() <= max_rate &&
           JPH::Vec3(numbers.spin).Length() <= max_rate && JPH::Vec3(numbers.force).IsNearZero(0) &&
           JPH::Vec3(numbers.torque).IsNearZero(0);
}

} // namespace cairn
