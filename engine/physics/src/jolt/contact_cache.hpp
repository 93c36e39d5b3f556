#pragma once

#include "jolt.hpp"

#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/Physics/StateRecorder.h>

#include <optional>
#include <string>

namespace cairn {

/// What "the contact cache" holds here: the length of the last step, gravity, and the contacts that start the solver.
inline constexpr JPH::EStateRecorderState contact_cache_contents =
    JPH::EStateRecorderState::Global | JPH::EStateRecorderState::Contacts;

/// The cache of a system that has never stepped.
std::string empty_contact_cache();

struct CheckedContactCache {
    /// Safe to give to `JPH::PhysicsSystem::RestoreState`.
    std::string bytes;
    /// In seconds. Zero if there has been no step.
    float last_step = 0;
};

/// Parses a cache from a save, for a system that already has its bodies. Empty if it is malformed. A pair of bodies is
/// left out if its numbers are implausible or there is no room for it, which costs the next step only its warm start.
std::optional<CheckedContactCache> check_contact_cache(std::string_view bytes, const JPH::PhysicsSystem& system,
                                                       int max_contacts);

/// The largest impulse between two bodies that a save may start the solver with. It is far beyond any real one, and
/// far below those that overflow a float.
double max_saved_impulse(const JPH::Body& first, const JPH::Body& second, float last_step);

} // namespace cairn
