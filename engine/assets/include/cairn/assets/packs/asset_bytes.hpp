#pragma once

#include <cairn/assets/models/model_data.hpp>
#include <cairn/assets/types/heightmap.hpp>
#include <cairn/assets/types/image.hpp>
#include <cairn/schema/archive.hpp>

namespace cairn {

template <>
inline constexpr bool is_bitwise_serializable<Vertex> = true;
template <>
inline constexpr bool is_bitwise_serializable<Influence> = true;
template <>
inline constexpr bool is_bitwise_serializable<Heightmap::Tile> = true;

/// Whether the sizes and numbers in an asset that was read from untrusted bytes agree with each other.
bool is_valid(const Image& image);
bool is_valid(const Heightmap& map);

// Imported assets as bytes that are quick to read back, for the cache, the importer's child process and packs. Later
// versions must read packs, so a change of layout needs a new pack version and a reader for the old one.

std::string to_bytes(const ModelData& model);
/// Checks every length, but not what the indices point at.
Result<ModelData> model_from_bytes(std::string_view bytes);
/// Checks all that ModelData promises.
Result<ModelData> checked_model_from_bytes(std::string_view bytes);

std::string to_bytes(const Image& image);
Result<Image> image_from_bytes(std::string_view bytes);

std::string to_bytes(const Heightmap& map);
Result<Heightmap> heightmap_from_bytes(std::string_view bytes);

} // namespace cairn
