// Heightmap files that hold only samples, with no header: .r16, .r32, .raw and SRTM's .hgt.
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

/// The width and the height, in samples.
Result<glm::ivec2> raw_size(const fs::path& file, std::int64_t sample_bytes, std::optional<int> given_width) {
    const auto bytes = static_cast<std::int64_t>(stamp_of(file).size);
    const std::int64_t width = given_width.value_or(std::llround(std::sqrt(bytes / sample_bytes)));
    if (!given_width && width * width * sample_bytes != bytes) {
        return fail("has {} bytes, which is not a square of {}-byte samples: give its `width` in its import settings",
                    bytes, sample_bytes);
    }
    if (width > 0 && bytes % (width * sample_bytes) != 0) {
        return fail("has {} bytes, which is not a whole number of rows of {} {}-byte samples: check its `width` and "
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

/// The latitude of the centre of an SRTM tile, which is named for its south-west corner, as in N19W156.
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

} // namespace

Result<HeightSource> read_raw(const fs::path& file, bool is_r32, const HeightmapSettings& settings) {
    RawLayout layout{settings.encoding, settings.big_endian, settings.no_data};
    if (layout.encoding == HeightEncoding::automatic) {
        layout.encoding = is_r32 ? HeightEncoding::float32 : HeightEncoding::uint16;
    }
    const bool is_unitless = layout.encoding == HeightEncoding::uint16;
    // Missing settings are reported before the file is read, which can take long.
    if (!settings.cell_size || (is_unitless && !settings.height_range)) {
        const bool is_32_bit = layout.encoding >= HeightEncoding::int32;
        CAIRN_TRY(raw_size(file, is_32_bit ? 4 : 2, settings.width));
        return fail("is a raw file, which does not say its scale: give its `cell_size`{} in its import settings",
                    is_unitless ? " and `height_range`" : "");
    }
    return read_samples(file, layout, settings.width).transform([&](HeightSource&& source) {
        (is_unitless ? source.max_sample : source.metres_per_unit) = is_unitless ? 65535 : 1;
        return std::move(source);
    });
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

} // namespace cairn
