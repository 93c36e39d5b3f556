#pragma once

#include <cairn/schema/codec.hpp>

#include <array>
#include <span>

namespace cairn {

class AssetType;

/// A grid of heights, in a little over two bytes each. Columns run east (+X), and rows south (+Z).
///
/// Each tile of 32 by 32 samples has its own base and step. So 16-bit sources are kept exactly, and any other to a
/// 65,535th of the relief within the tile.
struct Heightmap {
    static constexpr int longest_side = 32769;
    static constexpr std::int64_t max_samples = 16385LL * 32769;
    /// Above or below zero, in metres.
    static constexpr double greatest_height = 1e6;
    static constexpr int tile_side = 32;

    struct Tile {
        double base = 0;
        double step = 0;

        float height_of(std::uint16_t sample) const { return static_cast<float>(base + step * sample); }
    };

    int width = 0;
    int height = 0;
    /// Metres from one column to the next, and from one row to the next.
    Vec2 cell_size{1, 1};
    double min_height = 0;
    double max_height = 0;
    /// Whether its heights are known to be metres above the sea.
    bool above_sea = false;
    /// Whether Cairn chose a scale that neither the file nor its settings gave.
    bool scale_guessed = false;
    /// How many samples had no value, and became sea or were filled from their neighbours.
    std::int64_t voids = 0;
    std::vector<std::uint16_t> samples;
    std::vector<Tile> tiles;
    std::uint32_t revision = 0;

    static const AssetType& asset_type();

    static int tiles_along(int side) { return (side + tile_side - 1) / tile_side; }
    std::size_t sample_index(int column, int row) const { return static_cast<std::size_t>(row) * width + column; }
    std::size_t tile_index(int column, int row) const {
        return static_cast<std::size_t>(row / tile_side) * tiles_along(width) + column / tile_side;
    }

    float at(int column, int row) const {
        return tiles[tile_index(column, row)].height_of(samples[sample_index(column, row)]);
    }
};

Status check_heightmap_size(std::int64_t width, std::int64_t height);

/// Turns every height `h` into `offset + scale * h`. Fails if one is then out of range.
Status rescale(Heightmap& map, double scale, double offset);

/// Sets to exactly 0 the voids that are sea: those that reach the map's edge, and border on land that is near sea
/// level. The heights must be metres above the sea, times `exaggeration`.
void level_sea(Heightmap& map, const std::vector<bool>& is_void, double exaggeration);

/// Makes a heightmap from its rows in turn, so that no more than a few of them are ever held as floats.
class HeightmapBuilder {
public:
    /// The size must have passed `check_heightmap_size`.
    HeightmapBuilder(int width, int height);

    /// A sample that is no number, or is past a billion, is a void.
    void add_row(std::span<const float> row);

    /// After the last row. Fills the voids, and fails if there is nothing else.
    Result<Heightmap> finish();

    /// After that: which samples were voids. Empty if none was.
    std::vector<bool> take_voids() { return std::move(is_void_); }

private:
    void store_band();

    Heightmap map_;
    std::vector<float> band_;
    int rows_stored_ = 0;
    /// A flag for each sample. Empty until the first void.
    std::vector<bool> is_void_;
};

enum class HeightEncoding { automatic, gray, terrarium, terrain_rgb, uint16, int16, int32, float32 };

constexpr auto names_of(HeightEncoding /*tag*/) {
    return std::array{"auto", "gray", "terrarium", "terrain_rgb", "uint16", "int16", "int32", "float32"};
}

/// The `import` of a heightmap, or of a PNG that is used as one, in assets.json.
struct HeightmapSettings {
    std::optional<double> cell_size;
    std::optional<double> cell_size_z;
    std::optional<Vec2> height_range;
    double height_scale = 1;
    std::optional<double> no_data;
    HeightEncoding encoding = HeightEncoding::automatic;
    std::optional<int> width;
    bool big_endian = false;

    static const Record& schema();
};

} // namespace cairn
