#pragma once

#include <cairn/world/world.hpp>

namespace cairn {

/// Drawn a pixel wide and unlit. It is no part of the game's state.
struct DebugLine {
    Vec3 from{0};
    Vec3 to{0};
    Color color;
    /// Whether it shows through what is in front of it.
    bool on_top = false;
    /// The last whose frames show it.
    std::int64_t last_tick = 0;
};

/// One that is added inside a `Frame` lasts for that frame.
void add_debug_line(World& world, const DebugLine& line);

/// Some may be past their last tick.
std::span<const DebugLine> debug_lines(const World& world);

/// `cairn.debug`.
std::vector<Function> debug_functions();

} // namespace cairn
