#include "water_index.hpp"

namespace cairn {

void WaterIndex::rebuild(std::span<const PlacedWater> waters) {
    entries_.clear();
    narrow_count_ = 0;
    for (const PlacedWater& water : waters) {
        entries_.push_back({entries_.size(), water.bounds()});
    }
    if (entries_.empty()) {
        return;
    }
    const auto middle = entries_.begin() + std::ssize(entries_) / 2;
    std::ranges::nth_element(entries_, middle, {}, &Entry::reach);
    const double max_reach = 8 * middle->reach();
    const auto wide = std::ranges::partition(entries_, [&](const Entry& entry) { return entry.reach() <= max_reach; });
    const std::span narrow(entries_.begin(), wide.begin());
    std::ranges::sort(narrow, {}, &Entry::x);
    narrow_count_ = narrow.size();
    reach_ = std::ranges::max(narrow, {}, &Entry::reach).reach();
}

} // namespace cairn
