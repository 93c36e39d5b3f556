#pragma once

#include "jolt.hpp"

#include <Jolt/Physics/Collision/CollisionGroup.h>

#include <functional>

namespace cairn {

/// Whether the bodies of two entities, given by index, pass through each other. Called from any thread.
using PassThrough = std::function<bool(std::uint32_t, std::uint32_t)>;

/// Filters groups whose ID is the carrier's entity index and whose sub-group ID is the body's own entity index. Bodies
/// with the same carrier never collide.
JPH::RefConst<JPH::GroupFilter> make_group_filter(PassThrough pass_through);

} // namespace cairn
