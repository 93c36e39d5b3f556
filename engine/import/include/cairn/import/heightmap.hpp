#pragma once

#include <cairn/assets/types/heightmap.hpp>

#include <filesystem>

namespace cairn {

/// Reads a PNG, GeoTIFF, SRTM or raw file, a few rows at a time. The file is untrusted.
Result<Heightmap> import_heightmap(const std::filesystem::path& file, const HeightmapSettings& settings);

/// Whether a PNG is more likely elevation than an ordinary image: it is 16-bit grey, or its colours change as encoded
/// heights do.
bool looks_like_elevation(const std::filesystem::path& png);

} // namespace cairn
