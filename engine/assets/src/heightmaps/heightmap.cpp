#include "heightmap_voids.hpp"

#include <cairn/schema/field.hpp>

#include <algorithm>
#include <cmath>

namespace cairn {
namespace {

constexpr int tile_side = Heightmap::tile_side;
constexpr double max_steps = 65535;

bool is_height(float sample) {
    return std::abs(sample) <= 1e9F;
}

/// The step is a power of two, so that whole numbers, and 256ths where there is room, are kept exactly.
Heightmap::Tile tile_spanning(double low, double high) {
    if (!(low < high)) {
        return {.base = low == high ? low : 0};
    }
    int exponent = 0;
    const double fraction = std::frexp((high - low) / max_steps, &exponent);
    return {.base = low, .step = std::ldexp(fraction == 0.5 ? 0.5 : 1, exponent)};
}

} // namespace

std::pair<float, float> store_tile(Heightmap& map, int column, int row, const float* heights, std::size_t stride,
                                   bool keeps_zero) {
    const int columns = std::min(tile_side, map.width - column);
    const int rows = std::min(tile_side, map.height - row);
    float low = std::numeric_limits<float>::infinity();
    float high = -low;
    for (int z = 0; z < rows; ++z) {
        for (const float sample : std::span(heights + z * stride, columns)) {
            low = is_height(sample) ? std::min(low, sample) : low;
            high = is_height(sample) ? std::max(high, sample) : high;
        }
    }
    Heightmap::Tile tile = tile_spanning(low, high);
    if (keeps_zero && tile.step > 0) {
        tile = tile_spanning(low, high + 2 * tile.step);
        tile.base = std::floor(low / tile.step) * tile.step;
    }
    map.tiles[map.tile_index(column, row)] = tile;
    const double per_step = tile.step > 0 ? 1 / tile.step : 0;
    for (int z = 0; z < rows; ++z) {
        std::uint16_t* stored = &map.samples[map.sample_index(column, row + z)];
        for (int x = 0; x < columns; ++x) {
            const float sample = heights[z * stride + x];
            const double half_steps = is_height(sample) ? 2 * (sample - tile.base) * per_step : 0;
            stored[x] = static_cast<std::uint16_t>((static_cast<int>(half_steps) + 1) / 2);
        }
    }
    return {low, high};
}

Status check_heightmap_size(std::int64_t width, std::int64_t height) {
    if (width < 2 || height < 2) {
        return fail("is {} by {} samples, and a heightmap needs at least 2 by 2", width, height);
    }
    if (std::max(width, height) > Heightmap::longest_side || width * height > Heightmap::max_samples) {
        return fail("is {} by {} samples, and the limit is {} by {}", width, height, Heightmap::longest_side,
                    Heightmap::max_samples / Heightmap::longest_side);
    }
    return {};
}

Status rescale(Heightmap& map, double scale, double offset) {
    for (Heightmap::Tile& tile : map.tiles) {
        tile = {.base = offset + scale * tile.base, .step = scale * tile.step};
    }
    const double first = offset + scale * map.min_height;
    const double second = offset + scale * map.max_height;
    map.min_height = std::min(first, second);
    map.max_height = std::max(first, second);
    if (!(std::abs(first) <= Heightmap::greatest_height && std::abs(second) <= Heightmap::greatest_height)) {
        return fail("has heights from {:g} to {:g} m, and the limit is {:.0f} m up or down", map.min_height,
                    map.max_height, Heightmap::greatest_height);
    }
    return {};
}

HeightmapBuilder::HeightmapBuilder(int width, int height) : map_{.width = width, .height = height} {
    map_.min_height = std::numeric_limits<double>::infinity();
    map_.max_height = -map_.min_height;
    // Only reserved, so that a file which claims more than it holds costs nothing.
    map_.samples.reserve(map_.sample_index(0, height));
}

void HeightmapBuilder::add_row(std::span<const float> row) {
    if (!std::ranges::all_of(row, is_height)) {
        const std::size_t first = map_.samples.size() + band_.size();
        is_void_.resize(map_.sample_index(0, map_.height));
        for (std::size_t column = 0; column < row.size(); ++column) {
            is_void_[first + column] = !is_height(row[column]);
            map_.voids += is_height(row[column]) ? 0 : 1;
        }
    }
    band_.insert(band_.end(), row.begin(), row.end());
    if (band_.size() == map_.sample_index(0, tile_side)) {
        store_band();
    }
}

void HeightmapBuilder::store_band() {
    map_.samples.resize(map_.samples.size() + band_.size());
    map_.tiles.resize(map_.tiles.size() + Heightmap::tiles_along(map_.width));
    for (int column = 0; column < map_.width; column += tile_side) {
        const auto [low, high] = store_tile(map_, column, rows_stored_, &band_[column], map_.width);
        map_.min_height = std::min<double>(map_.min_height, low);
        map_.max_height = std::max<double>(map_.max_height, high);
    }
    rows_stored_ += tile_side;
    band_.clear();
}

Result<Heightmap> HeightmapBuilder::finish() {
    if (!band_.empty()) {
        store_band();
    }
    if (map_.min_height > map_.max_height) {
        return fail("has no heights: every sample is a void");
    }
    if (map_.voids > 0) {
        fill_voids(map_, is_void_);
    }
    return std::move(map_);
}

const Record& HeightmapSettings::schema() {
    using Settings = HeightmapSettings;
    constexpr FieldOptions cell{.unit = "m", .range = Range{1e-3, 1e5}};
    static const Record record{
        "HeightmapSettings",
        "The `import` of a heightmap, or of a PNG that is used as one, in `assets.json`. It overrides the file.",
        {
            field<&Settings::cell_size>("cell_size", "From one sample to the next.", cell),
            field<&Settings::cell_size_z>("cell_size_z", "From one row to the next, if that differs.", cell),
            field<&Settings::height_range>(
                "height_range", "For unsigned 8- and 16-bit samples: the heights of black and of white.",
                {.unit = "m", .range = Range{-Heightmap::greatest_height, Heightmap::greatest_height}}),
            field<&Settings::height_scale>("height_scale", "Multiplies every height: 0.3048 for feet.",
                                           {.range = Range{1e-9, 1e6}}),
            field<&Settings::no_data>("no_data", "The value that marks a void."),
            field<&Settings::encoding>("encoding", "Of a PNG (the first four) or a raw file (the last four)."),
            field<&Settings::width>("width", "Of a raw or `.hgt` file that is not square, in samples.",
                                    {.range = Range{2, Heightmap::longest_side}}),
            field<&Settings::big_endian>("big_endian", "The byte order of a raw file."),
        },
    };
    return record;
}

} // namespace cairn
