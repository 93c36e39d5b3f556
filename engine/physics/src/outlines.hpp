#pragma once

#include <cairn/world/world.hpp>

namespace cairn {

/// Adds debug lines, for this tick, along the colliders and joints that are near the camera.
void outline_colliders(World& world);

} // namespace cairn
