#pragma once

#include <cairn/assets/types/image.hpp>
#include <cairn/core/error.hpp>

namespace cairn {

/// The image must be `rgba8`.
Result<std::string> encode_png(const Image& image);
/// Larger, in a fraction of the time.
Result<std::string> encode_png_quickly(const Image& image);

} // namespace cairn
