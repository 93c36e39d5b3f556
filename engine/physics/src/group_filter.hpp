#pragma once

#include "jolt.hpp"

#include <Jolt/Physics/Collision/CollisionGroup.h>

#include <functional>

namespace cairn {

/// Whether the bodies of two entities, given by index, pass through each other. Called from any thread.
using PassThrough = std::function<bool(std::uint32_t, std::uint32_t)>;

/// For groups whose ID is a carrier's index and whose sub-group is the entity's own. Bodies with one carrier never
/// meet.
JPH::RefConst<JPH::GroupFilter> make_group_filter(PassThrough pass_through);

} // namespace cairn
