#pragma once

#include <cairn/assets/heightmap.hpp>

#include <filesystem>

namespace cairn {

/// Reads a PNG, GeoTIFF, SRTM or raw file, a few rows at a time. The file is untrusted.
Result<Heightmap> import_heightmap(const std::filesystem::path& file, const HeightmapSettings& settings);

} // namespace cairn
