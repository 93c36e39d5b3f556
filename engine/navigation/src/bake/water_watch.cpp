#include "bake/water_watch.hpp"

#include <cairn/core/differences.hpp>

namespace cairn {

void list_baked_waters(World& world, std::vector<PlacedWater>& waters) {
    // In metres.
    constexpr double level_step = 0.25;
    list_waters(world, waters);
    std::erase_if(waters, [](const PlacedWater& water) { return water.density() == 0; });
    for (PlacedWater& water : waters) {
        water.placement.centre.y = std::round(water.placement.centre.y / level_step) * level_step;
        water.waves.height = 0;
    }
}

void WaterWatch::collect(World& world, const std::function<void(const WorldBox&)>& changed) {
    list_baked_waters(world, waters_);
    seen_now_.clear();
    for (const PlacedWater& water : waters_) {
        const WorldBox box = water.bounds();
        seen_now_.push_back(
            {box.centre, box.half_size, water.placement, water.part != nullptr ? water.part->depth : std::nullopt});
    }
    for_each_differing_item(seen_, seen_now_, [&](const Seen& seen) { changed({seen.centre, seen.half_size}); });
    seen_.swap(seen_now_);
}

} // namespace cairn
