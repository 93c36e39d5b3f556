#pragma once

#include <cairn/world/world.hpp>

namespace cairn {

/// Drawn unlit and one pixel wide. It is not saved or hashed.
struct DebugLine {
    Vec3 from{0};
    Vec3 to{0};
    Color color;
    /// Whether it shows through what is in front of it.
    bool on_top = false;
    /// The last tick whose frames show the line.
    std::int64_t last_tick = 0;
};

/// A line that is added inside a `Frame` lasts only for that frame.
void add_debug_line(World& world, const DebugLine& line);

/// May include lines that are past their `last_tick`.
std::span<const DebugLine> debug_lines(const World& world);

/// The functions of `cairn.debug`.
std::vector<Function> debug_functions();

} // namespace cairn
