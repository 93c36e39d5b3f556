// Heights from a TIFF, through libtiff.
#include "georeference.hpp"
#include "heightmap_readers.hpp"

#include <cairn/assets/images/orientation.hpp>

#include <tiffio.h>

#include <algorithm>
#include <cstdio>
#include <memory>

namespace cairn {
namespace {

namespace tag {
constexpr std::uint32_t pixel_scale = 33550;
constexpr std::uint32_t tie_points = 33922;
constexpr std::uint32_t transformation = 34264;
constexpr std::uint32_t key_directory = 34735;
constexpr std::uint32_t key_doubles = 34736;
constexpr std::uint32_t gdal_metadata = 42112;
constexpr std::uint32_t no_data = 42113;
} // namespace tag

/// The largest allocation for a strip, a tile or a row of tiles.
constexpr std::int64_t max_allocation = 512 << 20;

using Converter = void (*)(const void*, std::size_t, std::span<float>, std::optional<double>);

/// Null for an unsupported sample format.
Converter converter_for(int format, int bits) {
    static const std::map<std::pair<int, int>, Converter> converters{
        {{SAMPLEFORMAT_UINT, 8}, convert_samples<std::uint8_t>},
        {{SAMPLEFORMAT_UINT, 16}, convert_samples<std::uint16_t>},
        {{SAMPLEFORMAT_UINT, 32}, convert_samples<std::uint32_t>},
        {{SAMPLEFORMAT_INT, 8}, convert_samples<std::int8_t>},
        {{SAMPLEFORMAT_INT, 16}, convert_samples<std::int16_t>},
        {{SAMPLEFORMAT_INT, 32}, convert_samples<std::int32_t>},
        {{SAMPLEFORMAT_IEEEFP, 32}, convert_samples<float>},
        {{SAMPLEFORMAT_IEEEFP, 64}, convert_samples<double>},
    };
    const auto found = converters.find({format, bits});
    return found == converters.end() ? nullptr : found->second;
}

Result<Heightmap> turn_upright(const Heightmap& stored, Orientation orientation) {
    const glm::ivec2 size =
        orientation.swaps_sides() ? glm::ivec2(stored.height, stored.width) : glm::ivec2(stored.width, stored.height);
    HeightmapBuilder builder(size.x, size.y);
    std::vector<float> row(size.x);
    for (int z = 0; z < size.y; ++z) {
        for (int x = 0; x < size.x; ++x) {
            const Orientation::Place from = orientation.stored_at({x, z}, stored.width, stored.height);
            row[x] = stored.at(from.x, from.y);
        }
        builder.add_row(row);
    }
    return builder.finish().transform([&](Heightmap&& upright) {
        upright.voids = stored.voids;
        return std::move(upright);
    });
}

class GeoTiff {
public:
    explicit GeoTiff(const std::filesystem::path& file) {
        const std::unique_ptr<TIFFOpenOptions, void (*)(TIFFOpenOptions*)> options(TIFFOpenOptionsAlloc(),
                                                                                   TIFFOpenOptionsFree);
        TIFFOpenOptionsSetErrorHandlerExtR(options.get(), store_message, &error_);
        TIFFOpenOptionsSetWarningHandlerExtR(options.get(), store_message, nullptr);
        TIFFOpenOptionsSetMaxSingleMemAlloc(options.get(), max_allocation);
        // "m" turns off memory mapping, which would count the whole file as the process's memory.
        tiff_.reset(TIFFOpenExt(file.string().c_str(), "rm", options.get()));
    }

    Result<HeightSource> read(const HeightmapSettings& settings) {
        if (!tiff_) {
            return damaged();
        }
        const auto width = number<std::uint32_t>(TIFFTAG_IMAGEWIDTH);
        const auto height = number<std::uint32_t>(TIFFTAG_IMAGELENGTH);
        CAIRN_TRY(check_heightmap_size(width, height));
        size_ = {width, height};
        const int bits = number<std::uint16_t>(TIFFTAG_BITSPERSAMPLE);
        const int format = number<std::uint16_t>(TIFFTAG_SAMPLEFORMAT);
        const int bands = number<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL);
        convert_ = converter_for(format, bits);
        if (convert_ == nullptr || number<std::uint16_t>(TIFFTAG_PHOTOMETRIC) > PHOTOMETRIC_MINISBLACK) {
            return fail(
                "is a TIFF of {} bands of {} bits, and a heightmap is grey, with integers of 8, 16 or 32 bits or "
                "floats of 32 or 64",
                bands, bits);
        }
        stride_ = bits / 8 * (number<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_CONTIG ? bands : 1);
        no_data_ = settings.no_data ? settings.no_data : parse_leading_number(text(tag::no_data));

        const Georeference reference = georeference();
        HeightSource source{.cell_size = reference.cell_size(size_)};
        if (source.cell_size && (source.cell_size->x < 0 || source.cell_size->y < 0) && !settings.cell_size) {
            return fail("is mirrored: warp it to have north at the top, or give its `cell_size` to use it as it is");
        }
        if (format == SAMPLEFORMAT_UINT && bits <= 16) {
            source.max_sample = (1U << bits) - 1;
        }
        if (const Georeference::Heights heights = reference.heights();
            source.cell_size || !source.max_sample || heights.is_given) {
            source.metres_per_unit = heights.scale;
            source.metres_at_zero = heights.offset;
        }
        HeightmapBuilder builder(size_.x, size_.y);
        CAIRN_TRY(TIFFIsTiled(tiff_.get()) != 0 ? read_tiles(builder) : read_strips(builder));
        Result<Heightmap> map = builder.finish();
        // The orientation tag is ignored in a georeferenced file, whose coordinates apply to the rows as they are
        // stored.
        if (const Orientation orientation{number<std::uint16_t>(TIFFTAG_ORIENTATION)};
            map && !source.cell_size && !orientation.is_upright()) {
            map = turn_upright(*map, orientation);
        }
        CAIRN_TRY(map);
        source.is_void = builder.take_voids();
        source.map = std::move(*map);
        source.map.above_sea = source.cell_size.has_value();
        return source;
    }

private:
    static int store_message(TIFF* /*tiff*/, void* target, const char* /*module*/, const char* format,
                             va_list arguments) {
        if (auto* text = static_cast<std::string*>(target); text != nullptr && text->empty()) {
            std::array<char, 256> message{};
            std::ignore = std::vsnprintf(message.data(), message.size(), format, arguments);
            *text = message.data();
        }
        return 1;
    }

    std::unexpected<Error> damaged() const { return fail("is a TIFF that cannot be read: {}", error_); }

    template <class T>
    T number(std::uint32_t which) const {
        T value = 0;
        TIFFGetFieldDefaulted(tiff_.get(), which, &value);
        return value;
    }

    /// Empty if the tag is missing or of another type.
    template <class T>
    std::span<const T> array(std::uint32_t which, TIFFDataType type) const {
        const TIFFField* field = TIFFFindField(tiff_.get(), which, TIFF_ANY);
        if (field == nullptr || TIFFFieldDataType(field) != type) {
            return {};
        }
        const T* items = nullptr;
        std::uint32_t count = 0;
        if (TIFFFieldPassCount(field) == 0) {
            const bool is_text = type == TIFF_ASCII && TIFFGetField(tiff_.get(), which, &items) != 0;
            count = is_text ? std::strlen(reinterpret_cast<const char*>(items)) : 0;
        } else if (TIFFFieldReadCount(field) == TIFF_VARIABLE2) {
            TIFFGetField(tiff_.get(), which, &count, &items);
        } else if (std::uint16_t short_count = 0; TIFFGetField(tiff_.get(), which, &short_count, &items) != 0) {
            count = short_count;
        }
        return {items, items != nullptr ? count : 0};
    }

    std::string_view text(std::uint32_t which) const { return std::string_view(array<char>(which, TIFF_ASCII)); }

    Georeference georeference() const {
        return {.pixel_scale = array<double>(tag::pixel_scale, TIFF_DOUBLE),
                .tie_points = array<double>(tag::tie_points, TIFF_DOUBLE),
                .transformation = array<double>(tag::transformation, TIFF_DOUBLE),
                .keys = array<std::uint16_t>(tag::key_directory, TIFF_SHORT),
                .key_doubles = array<double>(tag::key_doubles, TIFF_DOUBLE),
                .gdal_metadata = text(tag::gdal_metadata)};
    }

    /// A sparse file leaves out the strips or tiles that have no data.
    bool is_absent(std::uint32_t block) const {
        int failed = 0;
        return TIFFGetStrileByteCountWithErr(tiff_.get(), block, &failed) == 0 && failed == 0;
    }

    /// The value of the samples in a missing block, as GDAL reads them.
    float absent_sample() const { return no_data_ ? NAN : 0; }

    Status read_strips(HeightmapBuilder& builder) {
        const std::int64_t length = TIFFScanlineSize(tiff_.get());
        if (length < size_.x * stride_ || length > max_allocation) {
            return fail("is a TIFF whose rows of {} bytes cannot be read", length);
        }
        std::vector<char> bytes(length);
        std::vector<float> row(size_.x);
        for (int z = 0; z < size_.y; ++z) {
            if (is_absent(TIFFComputeStrip(tiff_.get(), z, 0))) {
                std::ranges::fill(row, absent_sample());
            } else if (TIFFReadScanline(tiff_.get(), bytes.data(), z) >= 0) {
                convert_(bytes.data(), stride_, row, no_data_);
            } else {
                return damaged();
            }
            builder.add_row(row);
        }
        return {};
    }

    Status read_tiles(HeightmapBuilder& builder) {
        const std::int64_t tile_width = number<std::uint32_t>(TIFFTAG_TILEWIDTH);
        const std::int64_t tile_height = number<std::uint32_t>(TIFFTAG_TILELENGTH);
        const std::int64_t length = TIFFTileSize(tiff_.get());
        const std::int64_t band_rows = std::min<std::int64_t>(tile_height, size_.y);
        if (length <= 0 || length > max_allocation || length / stride_ / tile_width < tile_height ||
            band_rows * size_.x * 4 > max_allocation) {
            return fail("is a TIFF whose tiles of {} by {} cannot be read: save it with smaller ones", tile_width,
                        tile_height);
        }
        std::vector<char> bytes(length);
        std::vector<float> band(band_rows * size_.x);
        for (std::int64_t top = 0; top < size_.y; top += tile_height) {
            const std::int64_t rows = std::min(tile_height, size_.y - top);
            for (std::int64_t left = 0; left < size_.x; left += tile_width) {
                const bool absent = is_absent(TIFFComputeTile(tiff_.get(), left, top, 0, 0));
                if (!absent && TIFFReadTile(tiff_.get(), bytes.data(), left, top, 0, 0) < 0) {
                    return damaged();
                }
                for (std::int64_t z = 0; z < rows; ++z) {
                    const std::span to(&band[z * size_.x + left], std::min(tile_width, size_.x - left));
                    if (absent) {
                        std::ranges::fill(to, absent_sample());
                    } else {
                        convert_(&bytes[z * tile_width * stride_], stride_, to, no_data_);
                    }
                }
            }
            for (std::int64_t z = 0; z < rows; ++z) {
                builder.add_row(std::span(band).subspan(z * size_.x, size_.x));
            }
        }
        return {};
    }

    std::string error_;
    std::unique_ptr<TIFF, void (*)(TIFF*)> tiff_{nullptr, TIFFClose};
    glm::ivec2 size_{0};
    Converter convert_ = nullptr;
    /// Bytes from one sample of the first band to the next.
    std::int64_t stride_ = 0;
    std::optional<double> no_data_;
};

} // namespace

Result<HeightSource> read_geotiff(const std::filesystem::path& file, const HeightmapSettings& settings) {
    return GeoTiff(file).read(settings);
}

} // namespace cairn
