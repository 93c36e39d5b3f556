#include "heightmap_readers.hpp"
#include "images/png_decoder.hpp"

#include <cairn/core/files.hpp>

#include <fstream>

namespace cairn {
namespace {

/// Pixels as 16-bit channels in which an 8-bit value is repeated, with no alpha.
using Row = std::span<const std::uint16_t>;

/// Whether a colour is a height on Earth in that encoding.
bool fits(HeightEncoding encoding, Row pixel) {
    const int red = pixel[0] >> 8U;
    switch (encoding) {
    case HeightEncoding::terrarium:
        return red >= 84 && red <= 163;
    case HeightEncoding::terrain_rgb:
        return red <= 2;
    default:
        return pixel[0] == pixel[1] && pixel[0] == pixel[2];
    }
}

bool all_fit(HeightEncoding encoding, Row row) {
    for (std::size_t at = 0; at < row.size(); at += 3) {
        if (!fits(encoding, row.subspan(at, 3))) {
            return false;
        }
    }
    return true;
}

float height_of(HeightEncoding encoding, const std::uint16_t* pixel, bool is_16_bit) {
    if (encoding == HeightEncoding::gray) {
        return static_cast<float>(is_16_bit ? pixel[0] : pixel[0] >> 8U);
    }
    const int packed = (pixel[0] >> 8U) * 65536 + (pixel[1] >> 8U) * 256 + (pixel[2] >> 8U);
    return static_cast<float>(encoding == HeightEncoding::terrarium ? packed / 256.0 - 32768 : packed * 0.1 - 10000);
}

/// Reads a PNG one row at a time.
class PngRows {
public:
    explicit PngRows(const std::filesystem::path& file) : stream_(file, std::ios::binary) {}

    Status open(std::size_t file_size) {
        png_structp png = decoder_.png;
        CAIRN_TRY(decoder_.try_call([&] { png_read_info(png, decoder_.info); }));
        width = static_cast<int>(png_get_image_width(png, decoder_.info));
        height = static_cast<int>(png_get_image_height(png, decoder_.info));
        is_16_bit = png_get_bit_depth(png, decoder_.info) == 16;
        CAIRN_TRY(check_heightmap_size(width, height));
        CAIRN_TRY(decoder_.check_length(file_size));
        CAIRN_TRY(decoder_.try_call([&] {
            png_set_expand_16(png);
            png_set_strip_alpha(png);
            png_set_swap(png);
            passes_ = png_set_interlace_handling(png);
            png_read_update_info(png, decoder_.info);
        }));
        channels = png_get_channels(png, decoder_.info);
        // Every pass of an interlaced file touches rows throughout the image, so the whole image must be in memory.
        constexpr int max_interlaced_side = 4097;
        if (passes_ > 1 && std::max(width, height) > max_interlaced_side) {
            return fail("is interlaced, and the limit for that is {} a side: save it without", max_interlaced_side);
        }
        pixels_.resize(row_length() * (passes_ > 1 ? height : 1));
        for (int row = 0; row < (passes_ - 1) * height; ++row) {
            CAIRN_TRY(read(row % height));
        }
        return {};
    }

    Result<Row> read(int row) {
        std::uint16_t* to = &pixels_[passes_ > 1 ? row * row_length() : 0];
        CAIRN_TRY(decoder_.try_call([&] { png_read_row(decoder_.png, reinterpret_cast<png_bytep>(to), nullptr); }));
        return Row(to, row_length());
    }

    int width = 0;
    int height = 0;
    /// 1 or 3.
    int channels = 1;
    bool is_16_bit = false;

private:
    std::size_t row_length() const { return static_cast<std::size_t>(width) * channels; }

    std::ifstream stream_;
    PngDecoder decoder_{[this](std::span<png_byte> to) {
        return static_cast<bool>(stream_.read(reinterpret_cast<char*>(to.data()), std::ssize(to)));
    }};
    int passes_ = 1;
    std::vector<std::uint16_t> pixels_;
};

/// Returns nothing if `must_fit` is set and a pixel is not a plausible height in the encoding.
Result<std::optional<HeightSource>> read_as(const std::filesystem::path& file, HeightEncoding encoding, bool must_fit,
                                            std::optional<double> no_data) {
    PngRows rows(file);
    CAIRN_TRY(rows.open(stamp_of(file).size));
    const bool is_grey = encoding == HeightEncoding::gray;
    if (!is_grey && rows.channels == 1) {
        return fail("has no colours, so its `encoding` can only be gray");
    }
    HeightmapBuilder builder(rows.width, rows.height);
    std::vector<float> heights(rows.width);
    for (int z = 0; z < rows.height; ++z) {
        Result<Row> row = rows.read(z);
        CAIRN_TRY(row);
        if (must_fit && rows.channels == 3 && !all_fit(encoding, *row)) {
            return std::nullopt;
        }
        for (int x = 0; x < rows.width; ++x) {
            heights[x] = height_of(encoding, &(*row)[x * rows.channels], rows.is_16_bit);
        }
        convert_samples<float>(heights.data(), sizeof(float), heights, no_data);
        builder.add_row(heights);
    }
    Result<Heightmap> map = builder.finish();
    CAIRN_TRY(map);
    HeightSource source{.map = std::move(*map), .missing_scale = HeightSource::MissingScale::guess};
    if (is_grey) {
        source.max_sample = rows.is_16_bit ? 65535 : 255;
    } else {
        source.metres_per_unit = 1;
        source.map.above_sea = true;
    }
    return source;
}

/// In Terrarium, red goes up by one as green wraps round, so the height changes little there. In an ordinary image it
/// jumps.
bool is_continuous_across_red(const Heightmap& map) {
    constexpr float one_red = 256;
    int balance = 0;
    for (int z = 0; z < map.height; ++z) {
        for (int x = 1; x < map.width; ++x) {
            if (std::floor(map.at(x, z) / one_red) != std::floor(map.at(x - 1, z) / one_red)) {
                balance += std::abs(map.at(x, z) - map.at(x - 1, z)) < one_red / 2 ? 1 : -1;
            }
        }
    }
    return balance > 0;
}

} // namespace

bool looks_like_elevation(const std::filesystem::path& png) {
    PngRows rows(png);
    if (!rows.open(stamp_of(png).size) || rows.channels == 1) {
        return rows.is_16_bit && rows.channels == 1;
    }
    if (const auto read = read_as(png, HeightEncoding::terrarium, true, {}); read && *read) {
        return is_continuous_across_red((*read)->map);
    }
    // An ordinary image with no red would decode as a plain thousands of metres below sea level.
    const auto read = read_as(png, HeightEncoding::terrain_rgb, true, {});
    return read && *read && (*read)->map.min_height > -500;
}

Result<HeightSource> read_height_png(const std::filesystem::path& file, const HeightmapSettings& settings) {
    using enum HeightEncoding;
    if (settings.encoding > terrain_rgb) {
        return fail("is a PNG, so its `encoding` is gray, terrarium or terrain_rgb");
    }
    const bool is_automatic = settings.encoding == automatic;
    for (const HeightEncoding encoding : {gray, terrarium, terrain_rgb}) {
        if (is_automatic || encoding == settings.encoding) {
            Result<std::optional<HeightSource>> source = read_as(file, encoding, is_automatic, settings.no_data);
            CAIRN_TRY(source);
            if (*source) {
                return std::move(**source);
            }
        }
    }
    return fail("has colours that are not heights on Earth in any known way: give its `encoding` (gray, terrarium or "
                "terrain_rgb) in its import settings");
}

} // namespace cairn
