#pragma once

#include <cairn/core/math.hpp>

namespace cairn::ui {

/// In pixels, with y downwards. `from` is inclusive and `to` is exclusive.
struct Rect {
    Vec2 from{0};
    Vec2 to{0};

    Vec2 size() const { return to - from; }
    Vec2 centre() const { return (from + to) / 2.0; }
    bool is_empty() const { return !(from.x < to.x && from.y < to.y); }
    bool contains(Vec2 point) const {
        return point.x >= from.x && point.x < to.x && point.y >= from.y && point.y < to.y;
    }

    Rect moved(Vec2 by) const { return {from + by, to + by}; }
    Rect grown(Vec2 by) const { return {from - by, to + by}; }
    Rect grown(double by) const { return grown(Vec2(by)); }
    Rect intersection(const Rect& other) const { return {glm::max(from, other.from), glm::min(to, other.to)}; }
};

/// Larger than any picture, but small enough for a float to hold each pixel coordinate exactly.
inline constexpr Rect unbounded_rect{Vec2(-4e6), Vec2(4e6)};

} // namespace cairn::ui
