// Which voids are sea. Many elevation files have no data there, and as many have none past the edge of a survey.
#include "heightmap_voids.hpp"

#include <algorithm>
#include <cmath>

namespace cairn {
namespace {

/// Columns from `first` up to `end` of one row.
struct Run {
    int row;
    int first;
    int end;
};

/// Voids that touch each other by their sides.
struct Hole {
    std::vector<Run> runs;
    std::int64_t area = 0;
    /// How often one of them has a sample with a height beside it, and the lowest of those.
    std::int64_t rim = 0;
    double lowest_rim = std::numeric_limits<double>::infinity();
};

class HoleFinder {
public:
    HoleFinder(const Heightmap& map, const std::vector<bool>& is_void)
        : map_(map), is_void_(is_void), unseen_(is_void) {}

    /// Empty if the sample is no void, or its hole has been given before.
    Hole hole_at(int column, int row) {
        Hole hole;
        if (unseen_[map_.sample_index(column, row)]) {
            visit(hole, column, row);
        }
        for (std::size_t next = 0; next < hole.runs.size(); ++next) {
            const Run run = hole.runs[next];
            visit(hole, run.first - 1, run.row);
            visit(hole, run.end, run.row);
            for (int x = run.first; x < run.end; ++x) {
                visit(hole, x, run.row - 1);
                visit(hole, x, run.row + 1);
            }
        }
        return hole;
    }

private:
    void visit(Hole& hole, int column, int row) {
        if (column < 0 || column >= map_.width || row < 0 || row >= map_.height) {
            return;
        }
        const std::size_t start = map_.sample_index(0, row);
        if (!is_void_[start + column]) {
            ++hole.rim;
            hole.lowest_rim = std::min<double>(hole.lowest_rim, map_.at(column, row));
        } else if (unseen_[start + column]) {
            Run run{row, column, column};
            for (; run.first > 0 && unseen_[start + run.first - 1]; --run.first) {
                unseen_[start + run.first - 1] = false;
            }
            for (; run.end < map_.width && unseen_[start + run.end]; ++run.end) {
                unseen_[start + run.end] = false;
            }
            hole.area += run.end - run.first;
            hole.runs.push_back(run);
        }
    }

    const Heightmap& map_;
    const std::vector<bool>& is_void_;
    std::vector<bool> unseen_;
};

/// Whether land comes down to about sea level somewhere along it. A few samples at the edge are only a gap in the data.
bool is_sea(const Hole& hole, const Heightmap& map, double exaggeration) {
    constexpr std::int64_t least_area = 64;
    constexpr std::int64_t least_rim = 5;
    // In metres. Under high land, the last sample before the water is higher too.
    const double highest_shore = std::clamp(map.max_height / exaggeration / 10, 30.0, 50.0);
    return hole.area >= std::min(least_area, std::ssize(map.samples) / 16) && hole.rim >= least_rim &&
           std::abs(hole.lowest_rim) <= highest_shore * exaggeration;
}

void level_tile(Heightmap& map, int column, int row, const std::vector<bool>& is_level) {
    constexpr int side = Heightmap::tile_side;
    std::array<float, std::size_t{side} * side> heights{};
    for (int z = row; z < std::min(row + side, map.height); ++z) {
        for (int x = column; x < std::min(column + side, map.width); ++x) {
            heights[(z - row) * side + x - column] = is_level[map.sample_index(x, z)] ? 0 : map.at(x, z);
        }
    }
    store_tile(map, column, row, heights.data(), side, /*keeps_zero=*/true);
}

} // namespace

void level_sea(Heightmap& map, const std::vector<bool>& is_void, double exaggeration) {
    HoleFinder finder(map, is_void);
    std::vector<bool> is_level(is_void.size());
    std::vector<bool> has_sea(map.tiles.size());
    for (int row = 0; row < map.height; ++row) {
        const int step = row == 0 || row == map.height - 1 ? 1 : map.width - 1;
        for (int column = 0; column < map.width; column += step) {
            const Hole hole = finder.hole_at(column, row);
            for (const Run& run : is_sea(hole, map, exaggeration) ? std::span(hole.runs) : std::span<const Run>()) {
                for (int x = run.first; x < run.end; ++x) {
                    is_level[map.sample_index(x, run.row)] = true;
                    has_sea[map.tile_index(x, run.row)] = true;
                }
            }
        }
    }
    for (int row = 0; row < map.height; row += Heightmap::tile_side) {
        for (int column = 0; column < map.width; column += Heightmap::tile_side) {
            if (has_sea[map.tile_index(column, row)]) {
                level_tile(map, column, row, is_level);
                map.min_height = std::min(map.min_height, 0.0);
                map.max_height = std::max(map.max_height, 0.0);
            }
        }
    }
}

} // namespace cairn
