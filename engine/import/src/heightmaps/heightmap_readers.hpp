#pragma once

#include <cairn/import/heightmap.hpp>

#include <cstring>

namespace cairn {

/// A file's samples before scaling, and what the file says about their scale.
struct HeightSource {
    /// What is done about a scale that neither the file nor the settings give.
    enum class MissingScale { fail, guess };

    Heightmap map;
    std::optional<Vec2> cell_size;
    /// The largest sample that the format holds, if that is unsigned and of 8 or 16 bits.
    std::optional<double> max_sample;
    /// Nothing if the samples are only shades between black and white.
    std::optional<double> metres_per_unit;
    double metres_at_zero = 0;
    /// For each sample, whether it has no data. Empty if all have data.
    std::vector<bool> is_void;
    MissingScale missing_scale = MissingScale::fail;
};

/// The size on the WGS 84 ellipsoid of a cell that is so many degrees east by north.
Vec2 cell_in_metres(const Vec2& degrees, double latitude_degrees);

/// Turns `count` numbers of type `T`, `stride` bytes apart, into floats, and any that equals `no_data` into NaN.
template <class T>
void convert_samples(const void* from, std::size_t stride, std::span<float> to, std::optional<double> no_data) {
    // A float file's marker is written with more digits than the samples have.
    const double marker = !no_data ? NAN : std::same_as<T, float> ? static_cast<float>(*no_data) : *no_data;
    for (std::size_t index = 0; index < to.size(); ++index) {
        T sample;
        std::memcpy(&sample, static_cast<const char*>(from) + index * stride, sizeof sample);
        to[index] = static_cast<double>(sample) == marker ? NAN : static_cast<float>(sample);
    }
}

Result<HeightSource> read_height_png(const std::filesystem::path& file, const HeightmapSettings& settings);
Result<HeightSource> read_raw(const std::filesystem::path& file, bool is_r32, const HeightmapSettings& settings);
Result<HeightSource> read_srtm(const std::filesystem::path& file, const HeightmapSettings& settings);
Result<HeightSource> read_geotiff(const std::filesystem::path& file, const HeightmapSettings& settings);

} // namespace cairn
