#pragma once

#include "jolt.hpp"

#include <cairn/terrain/ground.hpp>

#include <Jolt/Physics/Collision/Shape/Shape.h>

namespace cairn {

inline constexpr JPH::EShapeSubType terrain_type = JPH::EShapeSubType::User1;

/// Tells Jolt how its convex shapes meet a terrain's. Once, after its own types.
void register_terrain_shape();

/// A shape that holds no triangles: it makes the few that lie under a body whenever Jolt asks, from the relief as that
/// is then. Its origin is the ground's centre, and it is turned with its body.
JPH::RefConst<JPH::Shape> make_terrain_shape(const Ground& ground);

} // namespace cairn
