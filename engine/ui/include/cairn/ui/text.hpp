#pragma once

#include <cairn/world/world.hpp>

namespace cairn {

/// Registers Text.
Status add_text(World& world);

/// In reading order, so that `anchor % 3` is the column and `anchor / 3` the row.
enum class Anchor { top_left, top, top_right, left, center, right, bottom_left, bottom, bottom_right };

constexpr auto names_of(Anchor /*tag*/) {
    return std::array{"top_left", "top",         "top_right", "left",        "center",
                      "right",    "bottom_left", "bottom",    "bottom_right"};
}

/// Text over the picture. Lengths are in pixels of an ordinary display, and grow with a denser one's scale.
struct Text {
    std::string text;
    Anchor anchor = Anchor::top_left;
    Vec2 offset{16, 16};
    double size = 18;
    Color color;
    Color background{0, 0, 0, 0};
    double padding = 0;

    static const Record& schema();
};

} // namespace cairn
