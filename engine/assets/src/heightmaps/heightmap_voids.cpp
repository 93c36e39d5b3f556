// Laplace's equation, from coarse to fine: a pyramid of averages gives each hole its rough shape, and relaxation joins
// that to its rim. The full size is worked on a tile at a time, so that it takes next to no memory.
#include "heightmap_voids.hpp"

#include <algorithm>
#include <cmath>

namespace cairn {
namespace {

constexpr float unknown = std::numeric_limits<float>::quiet_NaN();

struct Grid {
    Grid(int across, int down) : width(across), height(down), cells(static_cast<std::size_t>(across) * down) {}

    float& at(int x, int z) { return cells[static_cast<std::size_t>(z) * width + x]; }
    float at(int x, int z) const {
        return cells[static_cast<std::size_t>(std::clamp(z, 0, height - 1)) * width + std::clamp(x, 0, width - 1)];
    }

    /// At a cell of a grid that is `factor` times as fine.
    float under(int fine_x, int fine_z, int factor) const {
        const glm::vec2 place = (glm::vec2(fine_x, fine_z) + 0.5F) / static_cast<float>(factor) - 0.5F;
        const glm::ivec2 cell(glm::floor(place));
        const glm::vec2 share = place - glm::vec2(cell);
        return glm::mix(glm::mix(at(cell.x, cell.y), at(cell.x + 1, cell.y), share.x),
                        glm::mix(at(cell.x, cell.y + 1), at(cell.x + 1, cell.y + 1), share.x), share.y);
    }

    int width;
    int height;
    std::vector<float> cells;
};

/// The means of what is known in each square of `factor` cells.
Grid shrink(int width, int height, int factor, const auto& value_at) {
    Grid coarse((width + factor - 1) / factor, (height + factor - 1) / factor);
    for (int z = 0; z < height; z += factor) {
        for (int x = 0; x < width; x += factor) {
            double sum = 0;
            int count = 0;
            for (int row = z; row < std::min(z + factor, height); ++row) {
                for (int column = x; column < std::min(x + factor, width); ++column) {
                    const float value = value_at(column, row);
                    sum += std::isnan(value) ? 0 : value;
                    count += std::isnan(value) ? 0 : 1;
                }
            }
            coarse.at(x / factor, z / factor) = count > 0 ? static_cast<float>(sum / count) : unknown;
        }
    }
    return coarse;
}

/// Fills a part of a grid, whose corner is at `corner` of the whole, starting from a coarser version of the whole.
void refine(Grid& grid, glm::ivec2 corner, const Grid& coarse, int factor) {
    std::vector<glm::ivec2> holes;
    for (int z = 0; z < grid.height; ++z) {
        for (int x = 0; x < grid.width; ++x) {
            if (std::isnan(grid.at(x, z))) {
                holes.emplace_back(x, z);
                grid.at(x, z) = coarse.under(corner.x + x, corner.y + z, factor);
            }
        }
    }
    constexpr float over_relaxation = 1.5F;
    const int rounds = holes.size() < grid.cells.size() ? 6 * factor : 0;
    const Grid& read = grid;
    for (int round = 0; round < rounds; ++round) {
        for (const glm::ivec2 hole : holes) {
            const float around = read.at(hole.x - 1, hole.y) + read.at(hole.x + 1, hole.y) +
                                 read.at(hole.x, hole.y - 1) + read.at(hole.x, hole.y + 1);
            grid.at(hole.x, hole.y) += over_relaxation * (around / 4 - read.at(hole.x, hole.y));
        }
    }
}

void fill(Grid& grid) {
    if (std::ranges::any_of(grid.cells, [](float value) { return std::isnan(value); })) {
        Grid coarse = shrink(grid.width, grid.height, 2, [&](int x, int z) { return grid.at(x, z); });
        fill(coarse);
        refine(grid, {0, 0}, coarse, 2);
    }
}

} // namespace

void fill_voids(Heightmap& map, const std::vector<bool>& is_void) {
    constexpr int factor = 8;
    constexpr int side = Heightmap::tile_side;
    const auto known = [&](int x, int z) { return is_void[map.sample_index(x, z)] ? unknown : map.at(x, z); };
    Grid coarse = shrink(map.width, map.height, factor, known);
    fill(coarse);

    std::vector<bool> holed(map.tiles.size());
    for (int z = 0; z < map.height; ++z) {
        for (int x = 0; x < map.width; ++x) {
            if (is_void[map.sample_index(x, z)]) {
                holed[map.tile_index(x, z)] = true;
            }
        }
    }
    for (int row = 0; row < map.height; row += side) {
        for (int column = 0; column < map.width; column += side) {
            if (!holed[map.tile_index(column, row)]) {
                continue;
            }
            // With a margin, so that a hole which crosses into the next tile comes out the same there.
            const glm::ivec2 first = glm::max(glm::ivec2(column, row) - factor, 0);
            const glm::ivec2 end = glm::min(glm::ivec2(column, row) + side + factor, {map.width, map.height});
            Grid window(end.x - first.x, end.y - first.y);
            for (int z = first.y; z < end.y; ++z) {
                for (int x = first.x; x < end.x; ++x) {
                    window.at(x - first.x, z - first.y) = known(x, z);
                }
            }
            refine(window, first, coarse, factor);
            for (float& value : window.cells) {
                value = static_cast<float>(std::clamp<double>(value, map.min_height, map.max_height));
            }
            store_tile(map, column, row, &window.at(column - first.x, row - first.y), window.width);
        }
    }
}

} // namespace cairn
