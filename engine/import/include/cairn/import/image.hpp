#pragma once

#include <cairn/assets/types/image.hpp>
#include <cairn/core/error.hpp>

namespace cairn {

/// Reads a PNG, JPEG, WebP, TGA, Radiance HDR or DDS file, recognised by its content, with its rows in their stored
/// order. Takes untrusted bytes.
Result<Image> import_image(std::string_view bytes);

/// Reads the orientation from the EXIF data of a JPEG, PNG or WebP file. Upright if that is missing or damaged.
Orientation read_orientation(std::string_view bytes);

} // namespace cairn
