#pragma once

#include <cairn/assets/image.hpp>
#include <cairn/core/error.hpp>

namespace cairn {

enum class PngEffort { small, quick };

/// Of an image in `rgba8`.
Result<std::string> encode_png(const Image& image, PngEffort effort = PngEffort::small);

} // namespace cairn
