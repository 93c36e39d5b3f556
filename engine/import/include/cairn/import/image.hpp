#pragma once

#include <cairn/assets/image.hpp>
#include <cairn/core/error.hpp>

namespace cairn {

/// Reads a PNG, JPEG, WebP, TGA, Radiance HDR or DDS file, told apart by content. Takes untrusted bytes.
Result<Image> import_image(std::string_view bytes);

} // namespace cairn
