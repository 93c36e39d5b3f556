#pragma once

#include "jolt.hpp"

#include <Jolt/Physics/Collision/ContactListener.h>
#include <Jolt/Physics/PhysicsSystem.h>

namespace cairn {

/// Makes a surface of many solids or triangles act as one.
///
/// Jolt collides a body with each solid by itself, so the edge of the next floor tile is an obstacle though it is flush
/// with this one. This drops each contact whose face lies wholly behind the plane of a deeper contact of the same body:
/// that plane already keeps the body from reaching it. The test is geometric, so the solids need share no vertices, nor
/// belong to one body.
class SeamFilter final : public JPH::ContactListener {
public:
    /// Becomes the system's contact listener, and takes over its collisions between bodies.
    explicit SeamFilter(JPH::PhysicsSystem& system);

    /// Is told of the contacts that remain, if it is not null.
    JPH::ContactListener* listener = nullptr;
    /// Of the step that is about to run, in seconds.
    float step_length = 0;

    JPH::ValidateResult OnContactValidate(const JPH::Body& mover, const JPH::Body& other, JPH::RVec3Arg origin,
                                          const JPH::CollideShapeResult& hit) override;
    void OnContactAdded(const JPH::Body& first, const JPH::Body& second, const JPH::ContactManifold& manifold,
                        JPH::ContactSettings& settings) override;
    void OnContactPersisted(const JPH::Body& first, const JPH::Body& second, const JPH::ContactManifold& manifold,
                            JPH::ContactSettings& settings) override;

private:
    const JPH::PhysicsSystem& system_;
};

/// How a character stands, in world space.
struct Footing {
    /// The point of its round foot that is nearest to the floor's plane.
    JPH::Vec3 foot;
    float radius = 0;
    JPH::Vec3 floor_point;
    JPH::Vec3 floor_normal;
};

/// Whether a solid's top goes on from the floor that a character stands on, and the foot is not yet over it.
bool is_flush_ahead(const JPH::Body& body, const JPH::SubShapeID& solid, const Footing& footing);

} // namespace cairn
