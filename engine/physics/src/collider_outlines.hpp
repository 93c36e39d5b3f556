#pragma once

#include <cairn/world/world.hpp>

namespace cairn {

/// Adds debug lines, for this tick, along the colliders and joints that are near the camera.
void draw_collider_outlines(World& world);

} // namespace cairn
