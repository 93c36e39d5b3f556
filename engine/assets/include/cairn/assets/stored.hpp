#pragma once

#include <cairn/assets/image.hpp>
#include <cairn/assets/model_data.hpp>

namespace cairn {

struct Heightmap;

// Imported assets as bytes that are quick to read back, for the cache, the importer's child process and packs. Packs
// are kept for good, so a change of layout needs a new pack version and a reader for the old one.

std::string to_bytes(const ModelData& model);
/// Checks every length, but not what the indices point at.
Result<ModelData> model_from_bytes(std::string_view bytes);
/// Checks all that ModelData promises.
Result<ModelData> sound_model_from_bytes(std::string_view bytes);

std::string to_bytes(const Image& image);
Result<Image> image_from_bytes(std::string_view bytes);

std::string to_bytes(const Heightmap& map);
Result<Heightmap> heightmap_from_bytes(std::string_view bytes);

} // namespace cairn
