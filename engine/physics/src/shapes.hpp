#pragma once

#include "jolt.hpp"

#include <cairn/physics/body.hpp>

#include <Jolt/Physics/Collision/Shape/Shape.h>

namespace cairn {

/// Makes Jolt shapes, and lets bodies that are alike share one.
class Colliders {
public:
    /// One shape for a body's solids, with `scale` (which may be uneven or mirrored) built in.
    /// An error's field is the path within the list.
    Result<JPH::RefConst<JPH::Shape>> get(std::span<const Shape> shapes, const Vec3& scale);

private:
    /// By every number that went into them.
    std::map<std::vector<double>, JPH::RefConst<JPH::Shape>> made_;
    std::size_t sweep_at_ = 64;
};

} // namespace cairn
