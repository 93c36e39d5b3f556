// Chooses a heightmap's reader, and applies the scale from the file and its import settings.
#include "heightmap_readers.hpp"

#include <cairn/core/files.hpp>

#include <algorithm>
#include <fstream>

namespace cairn {
namespace {

namespace fs = std::filesystem;

/// A guessed scale makes the relief a tenth of the longer side, which is about what a mountain range has.
Result<Heightmap> apply_scale(HeightSource source, const HeightmapSettings& settings) {
    constexpr double typical_relief = 0.1;
    Heightmap& map = source.map;
    const double cells = std::max(map.width, map.height) - 1;
    std::optional<Vec2> cell = settings.cell_size ? Vec2(*settings.cell_size) : source.cell_size;
    std::optional<double> scale = source.metres_per_unit;
    double offset = source.metres_at_zero;
    if (settings.height_range) {
        if (!source.max_sample) {
            return fail("holds heights, not shades of grey, so it takes no `height_range`: use `height_scale`");
        }
        offset = settings.height_range->x;
        scale = (settings.height_range->y - offset) / *source.max_sample;
    }
    map.scale_guessed = !cell || !scale;
    if (map.scale_guessed && source.missing_scale == HeightSource::MissingScale::fail) {
        return fail("does not say its scale: give its {}{}{} in its import settings", cell ? "" : "`cell_size`",
                    cell || scale ? "" : " and ", scale ? "" : "`height_range`");
    }
    if (!scale) {
        cell = cell.value_or(Vec2(1));
        scale = typical_relief * cells * cell->x / *source.max_sample;
    } else if (!cell) {
        const double relief = std::abs(*scale) * (map.max_height - map.min_height);
        cell = Vec2(relief > 0 ? std::clamp(relief / typical_relief / cells, 1e-3, 1e5) : 1);
    }
    map.cell_size = {cell->x, settings.cell_size_z.value_or(cell->y)};
    if (!glm::all(glm::greaterThanEqual(map.cell_size, Vec2(1e-3)) && glm::lessThanEqual(map.cell_size, Vec2(1e5)))) {
        return fail("has cells of {:g} by {:g} m, and they must be from 0.001 to 100000: give its `cell_size` in its "
                    "import settings",
                    map.cell_size.x, map.cell_size.y);
    }
    if (Status scaled = rescale(map, *scale * settings.height_scale, offset * settings.height_scale); !scaled) {
        return fail("{}: check its `encoding`, `no_data` and `height_scale`", scaled.error().message);
    }
    if (map.above_sea && !source.is_void.empty()) {
        level_sea(map, source.is_void, settings.height_scale);
    }
    return std::move(map);
}

Result<HeightSource> read_source(const fs::path& file, const HeightmapSettings& settings) {
    std::string start(23, '\0');
    std::ifstream stream(file, std::ios::binary);
    if (stream.read(start.data(), std::ssize(start)).gcount() == 0) {
        return fail("{}", stream.is_open() ? "is empty" : "cannot be opened");
    }
    CAIRN_TRY(check_not_lfs_pointer(start));
    const std::string extension = lower_case(file.extension().string());
    if (extension == ".png") {
        return read_height_png(file, settings);
    }
    if (extension == ".tif" || extension == ".tiff") {
        return read_geotiff(file, settings);
    }
    if (extension == ".hgt") {
        return read_srtm(file, settings);
    }
    if (extension == ".r16" || extension == ".r32" || extension == ".raw") {
        return read_raw(file, extension == ".r32", settings);
    }
    return fail("is not a heightmap: those are PNG, GeoTIFF, .hgt, .r16, .r32 and .raw files");
}

} // namespace

Vec2 cell_in_metres(const Vec2& degrees, double latitude_degrees) {
    constexpr double equator_radius = 6378137;
    constexpr double eccentricity_squared = 6.69437999014e-3;
    const double latitude = glm::radians(latitude_degrees);
    const double squash = 1 - eccentricity_squared * std::sin(latitude) * std::sin(latitude);
    const double across_meridian = equator_radius / std::sqrt(squash);
    const double along_meridian = across_meridian * (1 - eccentricity_squared) / squash;
    return glm::radians(degrees) * Vec2(across_meridian * std::cos(latitude), along_meridian);
}

Result<Heightmap> import_heightmap(const fs::path& file, const HeightmapSettings& settings) {
    Result<HeightSource> source = read_source(file, settings);
    CAIRN_TRY(source);
    return apply_scale(std::move(*source), settings);
}

} // namespace cairn
