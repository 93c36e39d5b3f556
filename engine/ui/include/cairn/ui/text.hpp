#pragma once

#include <cairn/world/world.hpp>

namespace cairn {

/// In reading order, so that `anchor % 3` is the column and `anchor / 3` the row.
enum class Anchor { top_left, top, top_right, left, center, right, bottom_left, bottom, bottom_right };

constexpr auto names_of(Anchor /*tag*/) {
    return std::array{"top_left", "top",         "top_right", "left",        "center",
                      "right",    "bottom_left", "bottom",    "bottom_right"};
}

/// How far across and down an anchor is: 0, a half or 1.
inline Vec2 share_of(Anchor anchor) {
    const int index = std::to_underlying(anchor);
    return Vec2(glm::ivec2(index % 3, index / 3)) / 2.0;
}

/// The program's own words over the picture, such as an error, which need no world. They look as the part of the same
/// name does, which is `ui::Label`.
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
