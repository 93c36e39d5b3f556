#include <cairn/assets/types/image.hpp>

#include <algorithm>
#include <cstring>

namespace cairn {
namespace {

std::size_t level_size(const Image& image, int level) {
    return byte_size(image.format, std::max(image.width >> level, 1), std::max(image.height >> level, 1));
}

std::size_t size_of_levels(const Image& image, int count) {
    std::size_t sum = 0;
    for (int level = 0; level < count; ++level) {
        sum += level_size(image, level);
    }
    return sum;
}

} // namespace

std::size_t byte_size(PixelFormat format, int width, int height) {
    const auto across = static_cast<std::size_t>(width);
    const auto down = static_cast<std::size_t>(height);
    if (!is_compressed(format)) {
        return across * down * (format == PixelFormat::rgba8 ? 4 : 8);
    }
    const std::size_t block = format == PixelFormat::bc1 || format == PixelFormat::bc4 ? 8 : 16;
    return ((across + 3) / 4) * ((down + 3) / 4) * block;
}

std::size_t Image::expected_bytes() const {
    return faces * size_of_levels(*this, levels);
}

std::span<const std::uint8_t> Image::level(int index, int face) const {
    const std::size_t start = face * size_of_levels(*this, levels) + size_of_levels(*this, index);
    return std::span(pixels).subspan(start, level_size(*this, index));
}

Image turn_upright(Image stored, Orientation orientation) {
    if (orientation.is_upright() || stored.format != PixelFormat::rgba8 || stored.levels > 1 || stored.faces > 1) {
        return stored;
    }
    const bool swaps = orientation.swaps_sides();
    Image upright{swaps ? stored.height : stored.width, swaps ? stored.width : stored.height,
                  std::vector<std::uint8_t>(stored.pixels.size())};
    std::uint8_t* pixel = upright.pixels.data();
    for (int y = 0; y < upright.height; ++y) {
        for (int x = 0; x < upright.width; ++x, pixel += 4) {
            const Orientation::Place from = orientation.stored_at({x, y}, stored.width, stored.height);
            std::memcpy(pixel, &stored.pixels[4 * (static_cast<std::size_t>(from.y) * stored.width + from.x)], 4);
        }
    }
    return upright;
}

} // namespace cairn
