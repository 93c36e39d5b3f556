#pragma once

#include <cairn/navigation/map_text.hpp>
#include <cairn/navigation/navigation.hpp>

namespace cairn {

/// Both lists have an item for each cell, row by row.
struct BakedGround {
    /// Above the grid's origin.
    std::vector<float> heights;
    /// As `nav::Grid` takes them.
    std::vector<std::uint8_t> ledges;
};

/// Finds the ground under each cell among static bodies and terrain, and turns the map's cells that have none into
/// walls. `origin` is the centre of the first cell.
Result<BakedGround> bake_map(World& world, const Vec3& origin, double cell_size, const NavBake& bake, nav::Map& map);

} // namespace cairn
