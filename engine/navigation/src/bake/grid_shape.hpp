#pragma once

#include "grid/floor_grid.hpp"

#include <cairn/core/math.hpp>
#include <cairn/navigation/map_text.hpp>

namespace cairn {

/// `NavBake`, with its box found. Heights are in the world.
struct BakeLimits {
    double bottom = 0;
    double top = 0;
    /// The y of the normal of the steepest ground.
    double min_normal_y = 0;
    double step_height = 0;
    double clearance = 0;
    double wading_depth = 0;

    void serialize(Archive& archive) { archive(bottom, top, min_normal_y, step_height, clearance, wading_depth); }
};

/// What stays the same from when a grid is built until it is built again.
struct GridShape {
    /// The centre of the first column. Columns run along +X and rows along +Z.
    Vec3 origin{0};
    double cell_size = 1;
    nav::GridSettings settings;
    /// The names of the kinds of agent from 1 on.
    std::vector<std::string> kinds;
    /// Row by row. Empty if the grid has no map.
    std::vector<std::uint8_t> map;
    std::optional<BakeLimits> bake;

    /// A point in the grid's space is a column, a height and a row, all in cells.
    Vec3 to_grid(const Vec3& point) const { return (point - origin) / cell_size; }
    Vec3 to_world(const Vec3& point) const { return origin + point * cell_size; }
    int cost_in_map(nav::Column column) const { return map.empty() ? 1 : map[column.y * settings.width + column.x]; }

    void serialize(Archive& archive) {
        archive(origin, cell_size, settings, kinds, map, bake);
        archive.expect(cell_size > 1e-6 && cell_size < 1e9 && kinds.size() == settings.kinds.size() &&
                       (map.empty() || (std::ssize(map) == std::int64_t{settings.width} * settings.height &&
                                        std::ranges::max(map) <= nav::max_cell_cost)));
    }
};

} // namespace cairn
