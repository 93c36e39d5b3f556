#pragma once

#include "jolt.hpp"

#include <Jolt/Physics/Collision/ContactListener.h>
#include <Jolt/Physics/Collision/ShapeCast.h>
#include <Jolt/Physics/PhysicsSystem.h>

#include <functional>

namespace cairn {

/// Removes ghost collisions, so that a surface of many solids or triangles acts as one.
///
/// Jolt collides a body with each solid by itself, so the edge of the next floor tile is an obstacle though it is flush
/// with this one. This drops each contact whose face lies wholly behind the plane of a deeper contact of the same body:
/// that plane already stops the body from reaching it. The test is geometric, so the solids need share no vertices, nor
/// belong to one body.
class SeamFilter final : public JPH::ContactListener {
public:
    /// Becomes the system's contact listener, and takes over its collisions between bodies.
    explicit SeamFilter(JPH::PhysicsSystem& system);

    /// Receives the contacts that remain. May be null.
    JPH::ContactListener* listener = nullptr;
    /// Whether a kinematic body gives way to a dynamic one, so that their contact is only reported. It is called from
    /// any thread.
    std::function<bool(Entity kinematic, Entity dynamic)> gives_way;
    /// The length of the next step, in seconds.
    float step_length = 0;

    JPH::ValidateResult OnContactValidate(const JPH::Body& mover, const JPH::Body& other, JPH::RVec3Arg origin,
                                          const JPH::CollideShapeResult& hit) override;
    void OnContactAdded(const JPH::Body& first, const JPH::Body& second, const JPH::ContactManifold& manifold,
                        JPH::ContactSettings& settings) override;
    void OnContactPersisted(const JPH::Body& first, const JPH::Body& second, const JPH::ContactManifold& manifold,
                            JPH::ContactSettings& settings) override;

private:
    /// Whether a sweep's hit is anything but a seam.
    bool is_obstacle(const JPH::Body& mover, const JPH::Body& other, const JPH::ShapeCastResult& hit) const;
    void let_give_way(const JPH::Body& first, const JPH::Body& second, JPH::ContactSettings& settings) const;

    const JPH::PhysicsSystem& system_;
};

/// A character's contact with the floor, in world space.
struct FootContact {
    /// The point of the capsule's round base that is nearest to the floor's plane.
    JPH::Vec3 foot;
    float radius = 0;
    JPH::Vec3 floor_point;
    JPH::Vec3 floor_normal;
};

/// Whether a solid's top is coplanar with the floor that a character stands on, and the foot is not yet over it.
bool is_flush_ahead(const JPH::Body& body, const JPH::SubShapeID& solid, const FootContact& contact);

} // namespace cairn
