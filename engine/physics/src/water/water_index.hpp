#pragma once

#include <cairn/terrain/water.hpp>

#include <algorithm>

namespace cairn {

/// Finds the waters near a place without looking at them all. It has them in order along X, but for the few, such as
/// seas, that are far wider than most.
class WaterIndex {
public:
    void rebuild(std::span<const PlacedWater> waters);

    /// Calls `visit` with the index and the bounds of at least each water that is so near along X, in no useful order.
    void for_each_near(double x, double distance, const auto& visit) const {
        const std::span narrow = std::span(entries_).first(narrow_count_);
        for (auto entry = std::ranges::lower_bound(narrow, x - distance - reach_, {}, &Entry::x);
             entry != narrow.end() && entry->x() <= x + distance + reach_; ++entry) {
            visit(entry->index, entry->bounds);
        }
        for (const Entry& entry : std::span(entries_).subspan(narrow_count_)) {
            visit(entry.index, entry.bounds);
        }
    }

private:
    struct Entry {
        std::size_t index = 0;
        WorldBox bounds;

        double x() const { return bounds.centre.x; }
        double reach() const { return bounds.half_size.x; }
    };

    /// The narrow ones come first.
    std::vector<Entry> entries_;
    std::size_t narrow_count_ = 0;
    /// How far from its centre the widest of those reaches.
    double reach_ = 0;
};

} // namespace cairn
