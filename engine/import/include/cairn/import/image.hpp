#pragma once

#include <cairn/assets/image.hpp>
#include <cairn/core/error.hpp>

namespace cairn {

/// Reads a PNG or a JPEG, told apart by content. Takes untrusted bytes.
Result<Image> import_image(std::string_view bytes);

Result<std::string> encode_png(const Image& image);

} // namespace cairn
