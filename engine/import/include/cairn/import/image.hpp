#pragma once

#include <cairn/assets/types/image.hpp>
#include <cairn/core/error.hpp>

namespace cairn {

/// Reads a PNG, JPEG, WebP, TGA, Radiance HDR or DDS file, told apart by content, with its rows as they are stored.
/// Takes untrusted bytes.
Result<Image> import_image(std::string_view bytes);

/// From the EXIF data of a JPEG, PNG or WebP file. Upright if there is none, or if it is damaged.
Orientation read_orientation(std::string_view bytes);

} // namespace cairn
