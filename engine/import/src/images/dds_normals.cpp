// Normal maps with X and Y in channels other than red and green. Few files say that they hold normals, so they are
// detected from their values: every pair lies within the unit circle, and the mean is near its centre.
#include "dds_normals.hpp"

#include "image_readers.hpp"

#include <glm/glm.hpp>

#include <algorithm>
#include <array>

namespace cairn {
namespace {

class NormalMapDetector {
public:
    /// `x` and `y` are each from 0 to 255.
    void add(int x, int y) {
        // More than 1, to allow for compression error.
        constexpr double max_length = 1.15;
        const glm::dvec2 pair = glm::dvec2(x, y) / 127.5 - 1.0;
        all_in_circle_ &= glm::dot(pair, pair) <= max_length * max_length;
        sum_ += pair;
        ++count_;
    }

    bool may_be_normals() const { return all_in_circle_; }
    bool are_normals() const { return all_in_circle_ && glm::length(sum_) <= 0.1 * count_; }

private:
    bool all_in_circle_ = true;
    glm::dvec2 sum_{0};
    double count_ = 0;
};

/// The alpha and the green of a BC3 block.
struct Bc3Block {
    explicit Bc3Block(const std::uint8_t* bytes) : alphas{bytes[0], bytes[1]} {
        std::memcpy(&alpha_indices, bytes + 2, 6);
        std::memcpy(colors.data(), bytes + 8, 4);
        std::memcpy(&color_indices, bytes + 12, 4);
    }

    int alpha(int texel) const {
        const auto index = static_cast<int>((alpha_indices >> (3 * texel)) & 7U);
        const int steps = alphas[0] > alphas[1] ? 7 : 5;
        return index < 2       ? alphas[index]
               : index > steps ? 255 * (index - 6)
                               : (alphas[0] * (steps + 1 - index) + alphas[1] * (index - 1)) / steps;
    }

    int green_endpoint(int end) const { return static_cast<int>((((colors[end] >> 5U) & 63U) * 255 + 31) / 63); }

    /// How far a texel lies from the first colour to the second, in thirds.
    int thirds(int texel) const { return std::array{0, 3, 1, 2}[(color_indices >> (2 * texel)) & 3U]; }

    int green(int texel) const {
        return (green_endpoint(0) * (3 - thirds(texel)) + green_endpoint(1) * thirds(texel)) / 3;
    }

    std::array<int, 2> alphas;
    std::uint64_t alpha_indices = 0;
    std::array<std::uint16_t, 2> colors{};
    std::uint32_t color_indices = 0;
};

/// DXT5nm has X in alpha and Y in green, and its red and blue are each all empty or all full.
bool looks_like_dxt5nm(const Image& image) {
    constexpr unsigned red = 0xF800;
    constexpr unsigned blue = 0x1F;
    const std::span<const std::uint8_t> blocks = image.level(0);
    const unsigned unused = Bc3Block(blocks.data()).colors[0] & (red | blue);
    if (!std::ranges::contains(std::array{0U, red, blue, red | blue}, unused)) {
        return false;
    }
    NormalMapDetector detector;
    for (std::size_t at = 0; at < blocks.size() && detector.may_be_normals(); at += 16) {
        const Bc3Block block(&blocks[at]);
        if (std::ranges::any_of(block.colors, [&](unsigned color) { return (color & (red | blue)) != unused; })) {
            return false;
        }
        for (int texel = 0; texel < 16; ++texel) {
            detector.add(block.alpha(texel), block.green(texel));
        }
    }
    return detector.are_normals();
}

} // namespace

void unpack_dxt5nm(Image& image, bool is_marked) {
    if (!is_marked && !looks_like_dxt5nm(image)) {
        return;
    }
    // BC3's alpha block is already a valid BC5 red block. Green's thirds become the nearest sevenths, counted from its
    // higher endpoint.
    for (std::size_t at = 0; at < image.pixels.size(); at += 16) {
        const Bc3Block block(&image.pixels[at]);
        const bool is_falling = block.green_endpoint(0) > block.green_endpoint(1);
        std::uint64_t green = block.green_endpoint(is_falling ? 0 : 1) + 256 * block.green_endpoint(is_falling ? 1 : 0);
        for (int texel = 0; texel < 16; ++texel) {
            constexpr std::array<std::uint64_t, 4> index_at_third{0, 3, 6, 1};
            const int thirds = is_falling ? block.thirds(texel) : 3 - block.thirds(texel);
            green |=
                block.green_endpoint(0) == block.green_endpoint(1) ? 0 : index_at_third[thirds] << (16 + 3 * texel);
        }
        std::memcpy(&image.pixels[at + 8], &green, sizeof green);
    }
    image.format = PixelFormat::bc5;
}

void unpack_grey_and_alpha_normals(Image& image) {
    NormalMapDetector detector;
    for (std::size_t at = 0; at < image.pixels.size() && detector.may_be_normals(); at += 4) {
        detector.add(image.pixels[at], image.pixels[at + 3]);
    }
    for (std::size_t at = 0; detector.are_normals() && at < image.pixels.size(); at += 4) {
        std::ranges::copy(std::array<std::uint8_t, 3>{image.pixels[at + 3], 0, 255}, &image.pixels[at + 1]);
    }
}

} // namespace cairn
