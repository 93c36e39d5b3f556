#pragma once

#include <functional>

namespace cairn {

struct World;

/// Gives a function, for any thread, that tells whether a terrain is being prepared. That takes seconds for the
/// largest, which must not count against the script that asked for it.
std::function<bool()> terrain_busy_check(const World& world);

} // namespace cairn
