#pragma once

#include <cairn/assets/image.hpp>
#include <cairn/assets/model_data.hpp>

namespace cairn {

// Imported assets as bytes that are quick to read back, for the cache and for the importer's child process. Only the
// build that wrote them can read them. Reading checks every length, but not what the indices point at.

std::string to_bytes(const ModelData& model);
Result<ModelData> model_from_bytes(std::string_view bytes);

std::string to_bytes(const Image& image);
Result<Image> image_from_bytes(std::string_view bytes);

} // namespace cairn
