#pragma once

#include <cstdint>
#include <vector>

namespace cairn {

/// Eight bits a channel, RGBA, rows from the top. The slot that uses an image decides whether it is sRGB.
struct Image {
    static constexpr int longest_side = 16384;

    int width = 0;
    int height = 0;
    std::vector<std::uint8_t> pixels;
};

} // namespace cairn
