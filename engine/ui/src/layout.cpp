#include "layout.hpp"

#include <algorithm>
#include <cmath>

namespace cairn::ui {
namespace {

constexpr int across = 0;
constexpr int down = 1;

/// Places every item along one axis.
class AxisLayout {
public:
    AxisLayout(std::span<const Item> items, std::span<Placed> placed, int axis)
        : items_(items), placed_(placed), axis_(axis) {}

    void run(double picture) {
        for (int index = static_cast<int>(items_.size()) - 1; index >= 0; --index) {
            measure(index);
        }
        place_by_anchor(0, 0, picture);
        for (int index = 0; index < std::ssize(items_); ++index) {
            if (items_[index].flow != Flow::none) {
                place_children(index);
            }
        }
    }

private:
    bool runs_along(const Item& container) const { return std::to_underlying(container.flow) == axis_; }

    void each_child(int parent, bool floating, const auto& visit) const {
        for (int child = placed_[parent].first_child; child >= 0; child = placed_[child].next_sibling) {
            if (items_[child].floating == floating) {
                visit(child);
            }
        }
    }

    /// The size that it would like, once its children have theirs.
    void measure(int index) {
        const Item& item = items_[index];
        Placed& place = placed_[index];
        double content = item.natural[axis_];
        if (item.wrapped != nullptr && axis_ == down) {
            content = item.wrapped->wrap(place.text_room, share_of(item.anchor).x).y;
        }
        double gap = 0;
        each_child(index, /*floating=*/false, [&](int child) {
            const double size = placed_[child].size[axis_];
            content = runs_along(item) ? content + std::exchange(gap, item.gap) + size : std::max(content, size);
        });
        place.content[axis_] = content;
        place.size[axis_] = item.fixed[axis_].value_or(content + 2 * item.padding);
    }

    void put(int index, double start, double size) {
        Placed& place = placed_[index];
        place.rect.from[axis_] = std::round(start);
        place.rect.to[axis_] = std::round(start + std::max(size, 0.0));
        if (axis_ == across) {
            place.text_room = place.rect.size().x - 2 * items_[index].padding;
        }
    }

    /// The root in the picture, or a floating child in its container.
    void place_by_anchor(int index, double start, double extent) {
        const Item& item = items_[index];
        const double share = share_of(item.anchor)[axis_];
        const double offset = share == 0.5 ? 0 : item.offset[axis_];
        // The offset is kept at the far side too, as far as it is a margin rather than a place.
        const double margin = std::clamp(offset, 0.0, item.font_size);
        double size = placed_[index].size[axis_];
        if (!item.fixed[axis_] && item.grow > 0) {
            size = extent - offset - margin;
        } else if (!item.fixed[axis_] && index == 0 && item.flow != Flow::none) {
            size = std::min(size, extent - 2 * margin);
        } else if (!item.fixed[axis_] && index == 0 && item.wrapped != nullptr && axis_ == across) {
            const double room = extent - offset - margin - 2 * item.padding;
            size = item.wrapped->wrap(room, share).x + 2 * item.padding;
            put(index, std::round((extent - size) * share + offset * (1 - 2 * share)), size);
            placed_[index].text_room = room;
            return;
        }
        put(index, std::round(start + (extent - size) * share + offset * (1 - 2 * share)), size);
    }

    /// Its share of what a container has to spare, or lacks.
    double give_of(int index, bool lacking) const {
        const Item& item = items_[index];
        if (!lacking) {
            return item.grow;
        }
        // Text wraps to be narrower. Only a container, by scrolling, can be lower.
        const bool shrinks = axis_ == across || (item.grow > 0 && item.flow != Flow::none);
        return shrinks && !item.fixed[axis_] ? placed_[index].size[axis_] : 0;
    }

    void place_children(int index) {
        const Item& item = items_[index];
        Placed& place = placed_[index];
        const double room = std::max(place.rect.size()[axis_] - 2 * item.padding, 0.0);
        double spare = room - place.content[axis_];

        const bool lacking = spare < 0;
        double all_give = 0;
        each_child(index, /*floating=*/false, [&](int child) { all_give += give_of(child, lacking); });
        const double shared = runs_along(item) && all_give > 0 ? std::max(spare, -all_give) : 0;
        spare -= shared;
        if (axis_ == down) {
            place.overflow = std::round(std::max(-spare, 0.0));
            place.scroll = std::min(item.scroll, place.overflow);
        }

        const double start = place.rect.from[axis_] + item.padding - place.scroll;
        double pen = start + std::round(std::max(spare, 0.0) * std::to_underlying(item.justify) / 2);
        each_child(index, /*floating=*/false, [&](int child) {
            if (runs_along(item)) {
                const double size =
                    placed_[child].size[axis_] + (shared != 0 ? shared * give_of(child, lacking) / all_give : 0);
                put(child, pen, size);
                pen += size + item.gap;
            } else {
                align(child, item.align, start, room + place.overflow);
            }
            placed_[child].clip = place.overflow > 0 ? place.clip.within(place.rect) : place.clip;
        });
        each_child(index, /*floating=*/true, [&](int child) {
            place_by_anchor(child, place.rect.from[axis_], place.rect.size()[axis_]);
            placed_[child].clip = place.clip;
        });
    }

    /// Across its container's flow.
    void align(int index, Align how, double start, double room) {
        const Item& item = items_[index];
        double size = placed_[index].size[axis_];
        if (!item.fixed[axis_]) {
            size = how == Align::stretch ? room : std::min(size, room);
        }
        const double share = how == Align::stretch ? share_of(item.anchor)[axis_] : std::to_underlying(how) / 2.0;
        put(index, start + std::round((room - size) * share), size);
    }

    std::span<const Item> items_;
    std::span<Placed> placed_;
    int axis_;
};

/// In the middle of the room.
Rect largest_within(const Rect& room, Vec2 proportions) {
    const Vec2 scales = room.size() / proportions;
    const Vec2 size = glm::round(proportions * std::min(scales.x, scales.y));
    // The room has these proportions already, as nearly as whole pixels can.
    if (glm::round(proportions * std::max(scales.x, scales.y)) == room.size()) {
        return room;
    }
    const Vec2 corner = room.from + glm::round((room.size() - size) / 2.0);
    return {corner, corner + size};
}

} // namespace

void lay_out(std::span<const Item> items, Vec2 picture, std::vector<Placed>& placed) {
    placed.assign(items.size(), {});
    for (int index = static_cast<int>(items.size()) - 1; index > 0; --index) {
        placed[index].next_sibling = std::exchange(placed[items[index].parent].first_child, index);
    }
    for (const int axis : {across, down}) {
        AxisLayout(items, placed, axis).run(picture[axis]);
    }
    for (std::size_t index = 0; index < items.size(); ++index) {
        if (const Vec2 proportions = items[index].proportions; proportions != Vec2(0)) {
            placed[index].rect = largest_within(placed[index].rect, proportions);
        }
    }
}

Letters letters_of(const Item& item, const Placed& placed, const Rect& rect) {
    const Vec2 share = share_of(item.anchor);
    const Vec2 spare = rect.size() - 2 * item.padding - item.wrapped->wrap(placed.text_room, share.x);
    return item.wrapped->letters(rect.from + item.padding + glm::round(spare * share));
}

} // namespace cairn::ui
