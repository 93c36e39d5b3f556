#pragma once

#include <cairn/terrain/water.hpp>

namespace cairn {

/// Replaces the list's contents with the waters that a walker minds. Their levels are rounded, so that a tide does not
/// have the grid baked again on every tick.
void list_baked_waters(World& world, std::vector<PlacedWater>& waters);

/// Finds where those waters have changed.
class WaterWatch {
public:
    /// Calls `changed` with a box round each change since the last call.
    void collect(World& world, const std::function<void(const WorldBox&)>& changed);

private:
    struct Seen {
        Vec3 centre{0};
        Vec3 half_size{0};
        TerrainPlacement placement;
        std::optional<double> depth;

        bool operator==(const Seen&) const = default;
    };

    std::vector<Seen> seen_;
    // Members only so that their memory is reused.
    std::vector<Seen> seen_now_;
    std::vector<PlacedWater> waters_;
};

} // namespace cairn
