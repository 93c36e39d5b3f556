#pragma once

#include "jolt.hpp"

#include <cairn/physics/body.hpp>

#include <Jolt/Physics/Collision/Shape/Shape.h>

namespace cairn {

/// One Jolt shape for a body's solids, with `scale` (which may be uneven or mirrored) built in.
/// An error's field is the path within the list.
Result<JPH::RefConst<JPH::Shape>> make_collider(std::span<const Shape> shapes, const Vec3& scale);

} // namespace cairn
