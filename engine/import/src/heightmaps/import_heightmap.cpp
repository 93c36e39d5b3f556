// Files that are only samples, SRTM's among them, and the scale of every kind of file.
#include "heightmap_readers.hpp"

#include <cairn/core/files.hpp>

#include <algorithm>
#include <fstream>

namespace cairn {
namespace {

namespace fs = std::filesystem;

struct RawLayout {
    HeightEncoding encoding;
    bool big_endian = false;
    std::optional<double> no_data;
};

/// In samples.
Result<glm::ivec2> raw_size(const fs::path& file, std::int64_t sample_bytes, std::optional<int> given_width) {
    const auto bytes = static_cast<std::int64_t>(stamp_of(file).size);
    const std::int64_t width = given_width.value_or(std::llround(std::sqrt(bytes / sample_bytes)));
    if (!given_width && width * width * sample_bytes != bytes) {
        return fail("has {} bytes, which is no square of {}-byte samples: give its `width` in its import settings",
                    bytes, sample_bytes);
    }
    if (width > 0 && bytes % (width * sample_bytes) != 0) {
        return fail("has {} bytes, which is no whole number of rows of {} {}-byte samples: check its `width` and "
                    "`encoding`",
                    bytes, width, sample_bytes);
    }
    const std::int64_t height = width > 0 ? bytes / (width * sample_bytes) : 0;
    CAIRN_TRY(check_heightmap_size(width, height));
    return glm::ivec2(width, height);
}

template <class T>
Result<HeightSource> read_rows(const fs::path& file, const RawLayout& layout, std::optional<int> width) {
    Result<glm::ivec2> size = raw_size(file, sizeof(T), width);
    CAIRN_TRY(size);
    std::ifstream stream(file, std::ios::binary);
    HeightmapBuilder builder(size->x, size->y);
    std::vector<char> bytes(size->x * sizeof(T));
    std::vector<float> row(size->x);
    for (int z = 0; z < size->y; ++z) {
        if (!stream.read(bytes.data(), std::ssize(bytes))) {
            return fail("cannot be read past row {}", z);
        }
        for (auto sample = bytes.begin(); layout.big_endian && sample != bytes.end(); sample += sizeof(T)) {
            std::reverse(sample, sample + sizeof(T));
        }
        convert_samples<T>(bytes.data(), sizeof(T), row, layout.no_data);
        builder.add_row(row);
    }
    return builder.finish().transform(
        [&](Heightmap&& map) { return HeightSource{.map = std::move(map), .is_void = builder.take_voids()}; });
}

Result<HeightSource> read_samples(const fs::path& file, const RawLayout& layout, std::optional<int> width) {
    switch (layout.encoding) {
    case HeightEncoding::uint16:
        return read_rows<std::uint16_t>(file, layout, width);
    case HeightEncoding::int16:
        return read_rows<std::int16_t>(file, layout, width);
    case HeightEncoding::int32:
        return read_rows<std::int32_t>(file, layout, width);
    case HeightEncoding::float32:
        return read_rows<float>(file, layout, width);
    default:
        return fail("is a raw file, so its `encoding` is uint16, int16, int32 or float32");
    }
}

Result<HeightSource> read_raw(const fs::path& file, bool is_r32, const HeightmapSettings& settings) {
    RawLayout layout{settings.encoding, settings.big_endian, settings.no_data};
    if (layout.encoding == HeightEncoding::automatic) {
        layout.encoding = is_r32 ? HeightEncoding::float32 : HeightEncoding::uint16;
    }
    const bool is_shades = layout.encoding == HeightEncoding::uint16;
    // Before the file is read, which can take long.
    if (!settings.cell_size || (is_shades && !settings.height_range)) {
        const bool is_wide = layout.encoding >= HeightEncoding::int32;
        CAIRN_TRY(raw_size(file, is_wide ? 4 : 2, settings.width));
        return fail("is a raw file, which does not say its scale: give its `cell_size`{} in its import settings",
                    is_shades ? " and `height_range`" : "");
    }
    return read_samples(file, layout, settings.width).transform([&](HeightSource&& source) {
        (is_shades ? source.white : source.metres_per_unit) = is_shades ? 65535 : 1;
        return std::move(source);
    });
}

/// Of the middle of an SRTM tile, which is named for its south-west corner, as in N19W156.
std::optional<double> latitude_in(const std::string& name) {
    const auto is_digit = [](char letter) { return letter >= '0' && letter <= '9'; };
    for (std::size_t at = 0; at + 5 <= name.size(); ++at) {
        if ((name[at] == 'n' || name[at] == 's') && is_digit(name[at + 1]) && is_digit(name[at + 2]) &&
            (name[at + 3] == 'e' || name[at + 3] == 'w') && is_digit(name[at + 4])) {
            const int degrees = (name[at + 1] - '0') * 10 + (name[at + 2] - '0');
            const double middle = (name[at] == 'n' ? degrees : -degrees) + 0.5;
            return std::abs(middle) < 90 ? std::optional(middle) : std::nullopt;
        }
    }
    return std::nullopt;
}

Result<HeightSource> read_srtm(const fs::path& file, const HeightmapSettings& settings) {
    Result<HeightSource> read =
        read_samples(file, {HeightEncoding::int16, true, settings.no_data.value_or(-32768)}, settings.width);
    CAIRN_TRY(read);
    HeightSource source = std::move(*read);
    source.metres_per_unit = 1;
    source.map.above_sea = true;
    if (const std::optional<double> latitude = latitude_in(lower_case(file.stem().string()))) {
        source.cell_size = cell_in_metres(1.0 / Vec2(source.map.width - 1, source.map.height - 1), *latitude);
    } else if (!settings.cell_size) {
        return fail("does not say its scale: name it for its place, as in N19W156.hgt, or give its `cell_size` in its "
                    "import settings");
    }
    return source;
}

/// What is guessed makes the relief a tenth of the longer side, which is about what a mountain range has.
Result<Heightmap> bring_to_scale(HeightSource source, const HeightmapSettings& settings) {
    constexpr double usual_relief = 0.1;
    Heightmap& map = source.map;
    const double cells = std::max(map.width, map.height) - 1;
    std::optional<Vec2> cell = settings.cell_size ? Vec2(*settings.cell_size) : source.cell_size;
    std::optional<double> scale = source.metres_per_unit;
    double offset = source.metres_at_zero;
    if (settings.height_range) {
        if (!source.white) {
            return fail("holds heights, not shades of grey, so it takes no `height_range`: use `height_scale`");
        }
        offset = settings.height_range->x;
        scale = (settings.height_range->y - offset) / *source.white;
    }
    map.scale_guessed = !cell || !scale;
    if (map.scale_guessed && source.unscaled == HeightSource::Unscaled::refuse) {
        return fail("does not say its scale: give its {}{}{} in its import settings", cell ? "" : "`cell_size`",
                    cell || scale ? "" : " and ", scale ? "" : "`height_range`");
    }
    if (!scale) {
        cell = cell.value_or(Vec2(1));
        scale = usual_relief * cells * cell->x / *source.white;
    } else if (!cell) {
        const double relief = std::abs(*scale) * (map.max_height - map.min_height);
        cell = Vec2(relief > 0 ? std::clamp(relief / usual_relief / cells, 1e-3, 1e5) : 1);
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
    return fail("is no heightmap: those are PNG, GeoTIFF, .hgt, .r16, .r32 and .raw files");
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
    return bring_to_scale(std::move(*source), settings);
}

} // namespace cairn
