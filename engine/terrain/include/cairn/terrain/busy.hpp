#pragma once

#include <functional>

namespace cairn {

struct World;

/// Returns a thread-safe function that says whether a terrain's quadtree is being built. That takes seconds for the
/// largest terrains, which must not count towards the calling script's time limit.
std::function<bool()> terrain_busy_check(const World& world);

} // namespace cairn
