#pragma once

#include <cairn/assets/types/heightmap.hpp>

namespace cairn {

/// Sets the tile whose corner is at `column` and `row` from `heights`, and gives the lowest and the highest of them.
/// With `keeps_zero`, a height of 0 is exact even between heights of both signs.
std::pair<float, float> store_tile(Heightmap& map, int column, int row, const float* heights, std::size_t stride,
                                   bool keeps_zero = false);

/// Fills each hole by smooth interpolation from its rim. There must be a sample that is no void.
void fill_voids(Heightmap& map, const std::vector<bool>& is_void);

} // namespace cairn
