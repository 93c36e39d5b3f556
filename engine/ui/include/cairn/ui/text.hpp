#pragma once

#include <cairn/world/world.hpp>

namespace cairn {

/// In reading order, so that `anchor % 3` is the column and `anchor / 3` the row.
enum class Anchor { top_left, top, top_right, left, center, right, bottom_left, bottom, bottom_right };

constexpr auto names_of(Anchor /*tag*/) {
    return std::array{"top_left", "top",         "top_right", "left",        "center",
                      "right",    "bottom_left", "bottom",    "bottom_right"};
}

/// The anchor's position in a rectangle, as fractions of the width and height: 0, 0.5 or 1.
inline Vec2 anchor_fraction(Anchor anchor) {
    const int index = std::to_underlying(anchor);
    return Vec2(glm::ivec2(index % 3, index / 3)) / 2.0;
}

/// Text that the program itself shows over the picture, such as an error, and that needs no world. It looks like the
/// Text part, which is `ui::Label`.
struct Text {
    std::string text;
    Anchor anchor = Anchor::top_left;
    Vec2 offset{16, 16};
    double size = 18;
    Color color;
    Color background{0, 0, 0, 0};
    double padding = 0;
};

} // namespace cairn
