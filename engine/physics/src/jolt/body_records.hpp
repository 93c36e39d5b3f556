#pragma once

#include "jolt.hpp"

#include <Jolt/Physics/Body/Body.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Body/BodyInterface.h>

#include <array>

namespace cairn {

/// An entity has at most one body in each role.
enum class BodyRole : std::uint8_t { solid, trigger, terrain };

BodyRole role_of(JPH::ObjectLayer layer, const JPH::Shape& shape);

/// All that Cairn sets of a Jolt body, and that a step leaves alone but for `cache_is_stale`.
struct BodySetup {
    /// Invalid where there is no body.
    JPH::BodyID id;
    Entity entity;
    BodyRole role = BodyRole::solid;
    JPH::EMotionType motion_type = JPH::EMotionType::Static;
    JPH::EMotionQuality quality = JPH::EMotionQuality::Discrete;
    JPH::ObjectLayer layer = 0;
    /// Null for a terrain, whose shape would keep its heightmap loaded.
    JPH::RefConst<JPH::Shape> shape;
    std::uint32_t carrier = 0;
    std::uint32_t sub_group = 0;
    bool uses_filter = false;
    /// Whether the next step must not reuse its cached contacts.
    bool cache_is_stale = false;
    float friction = 0;
    float restitution = 0;

    // Unless it is static.
    float linear_damping = 0;
    float angular_damping = 0;
    float gravity_factor = 0;
    float max_speed = 0;
    float max_spin = 0;
    float inverse_mass = 0;
    JPH::Vec3 inverse_inertia = JPH::Vec3::sZero();
    JPH::Quat inertia_rotation = JPH::Quat::sIdentity();

    bool operator==(const BodySetup&) const = default;

    /// Whether `apply_setup` can turn a body that has this setup into one that has the other.
    bool can_become(const BodySetup& other) const {
        return id == other.id && entity == other.entity && motion_type == other.motion_type && quality == other.quality;
    }
};

BodySetup setup_of(const JPH::Body& body);

/// A body's pose, velocities and progress towards sleep, as `JPH::PhysicsSystem::SaveBodyState` writes them: whether
/// it is awake, 32 floats, and whether it may sleep. A static body has only the first seven floats.
using BodyMotion = std::array<char, 130>;

/// For a body that `apply_setup` will complete, near where `motion` will put it.
JPH::BodyCreationSettings creation_settings(const BodySetup& setup, const JPH::Shape& shape, const BodyMotion& motion);

/// It wakes nothing. The body's motion must be restored next, since a change of shape moves the centre of mass.
void apply_setup(JPH::BodyInterface& bodies, JPH::Body& body, const BodySetup& setup, const JPH::Shape& shape,
                 const JPH::GroupFilter& filter);

/// Whether a motion from a save is safe for a body that is not static, and that was built at its entity.
bool is_plausible_motion(const BodyMotion& motion, const JPH::Body& body);

} // namespace cairn
