#pragma once

#include <cairn/assets/types/image.hpp>

#include <string>

namespace cairn {

struct PictureMatch {
    bool matches = false;
    /// A sentence that says how much the pictures differ.
    std::string summary;
    /// The first picture, dimmed, with red where the second differs. Empty if their sizes differ.
    Image difference;
};

/// Compares two 8-bit pictures perceptually, so that another driver's rounding is not a difference.
PictureMatch match_pictures(const Image& first, const Image& second);

} // namespace cairn
