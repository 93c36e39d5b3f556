#pragma once

#include <cairn/assets/types/image.hpp>

#include <string>

namespace cairn {

struct PictureMatch {
    bool alike = false;
    /// How they differ, in figures.
    std::string verdict;
    /// The first picture, dimmed, with red where the second differs. Empty if their sizes do.
    Image difference;
};

/// Whether two 8-bit pictures look the same to the eye, so that another driver's rounding does not count.
PictureMatch match_pictures(const Image& first, const Image& second);

} // namespace cairn
