#pragma once

#include "paragraph.hpp"

#include <cairn/ui/widgets.hpp>

namespace cairn::ui {

/// The axis that a container lines its children up along, as an index into a vector.
enum class Flow { across, down, none };

/// All that the layout knows of one widget, in pixels of the picture. While no item changes, neither does the layout.
struct Item {
    /// An earlier item, or -1 for the first, which is placed in the picture.
    int parent = -1;
    bool floating = false;
    Anchor anchor = Anchor::top_left;
    Vec2 offset{0};
    std::array<std::optional<double>, 2> fixed;
    double grow = 0;
    double padding = 0;
    double font_size = 0;

    Flow flow = Flow::none;
    double gap = 0;
    Align align = Align::stretch;
    Justify justify = Justify::start;
    double scroll = 0;

    /// What it needs inside its padding, unless it is a container.
    Vec2 natural{0};
    /// Unless it is zero, the item takes only as much of its room as has these proportions.
    Vec2 proportions{0};
    /// If it has one, its height is that of this text, wrapped to its width.
    Paragraph* wrapped = nullptr;
    /// No other text has had it.
    std::uint64_t text_version = 0;

    bool operator==(const Item&) const = default;
};

/// Where an item has come to lie. Whole pixels.
struct Placed {
    Rect rect;
    /// What the containers above it leave to be seen.
    Rect clip = everywhere;
    /// What its text was wrapped to.
    double text_room = 0;
    /// How much taller its contents are than it is, and how far they are scrolled.
    double overflow = 0;
    double scroll = 0;

    // While it is being placed.

    Vec2 size{0};
    Vec2 content{0};
    int first_child = -1;
    int next_sibling = -1;
};

/// Widths first, from the leaves up and then from the root down, and then heights likewise, since text wraps. Nothing
/// recurses, so any depth is safe.
void lay_out(std::span<const Item> items, Vec2 picture, std::vector<Placed>& placed);

/// Those of an item that has a wrapped text, which lies at the item's anchor within `rect`.
Letters letters_of(const Item& item, const Placed& placed, const Rect& rect);

} // namespace cairn::ui
