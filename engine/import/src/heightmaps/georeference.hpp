#pragma once

#include <cairn/core/math.hpp>

#include <optional>
#include <span>
#include <string_view>

namespace cairn {

/// The tags of OGC GeoTIFF 1.1 that give a scale, and GDAL's. Each is empty if the file lacks it.
struct Georeference {
    /// A sample `s` is `offset + scale * s` metres high.
    struct Heights {
        double scale = 1;
        double offset = 0;
        /// Whether the file gives a scale or an offset of its own, apart from a unit.
        bool is_given = false;
    };

    std::span<const double> pixel_scale;
    std::span<const double> tie_points;
    std::span<const double> transformation;
    std::span<const std::uint16_t> keys;
    std::span<const double> key_doubles;
    std::string_view gdal_metadata;

    /// In metres, for a raster of this size. Negative if it is mirrored.
    std::optional<Vec2> cell_size(glm::ivec2 size) const;
    Heights heights() const;
};

/// The number that a tag's text starts with, after any spaces.
std::optional<double> parse_leading_number(std::string_view text);

} // namespace cairn
