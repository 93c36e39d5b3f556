#pragma once

#include "jolt.hpp"

#include <Jolt/Physics/Collision/ShapeCast.h>
#include <Jolt/Physics/PhysicsSystem.h>

#include <functional>

namespace cairn {

/// Whether a hit of a fast body's sweep against `other` counts.
using SweepHitFilter = std::function<bool(const JPH::Body& other, const JPH::ShapeCastResult& hit)>;

/// Whether `other`, which a fast body's sweep has hit, is the body that stops it. Call it during the sweep.
///
/// Jolt's own choice depends on the order and the loose bounds of its tree, which are in no snapshot: it takes the
/// first of equal hits, and skips a body that comes to meet the sweep if it has found a hit before that body's bounds.
/// This choice depends only on the bodies, and Jolt is sure to find it if all other hits are rejected.
bool is_sweep_target(const JPH::PhysicsSystem& system, const JPH::Body& mover, const JPH::Body& other,
                     float step_length, const SweepHitFilter& counts);

} // namespace cairn
