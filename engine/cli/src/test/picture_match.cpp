#include <cairn/cli/picture_match.hpp>

#include <cairn/core/math.hpp>
#include <cairn/core/text.hpp>

#include <algorithm>
#include <cmath>

namespace cairn {
namespace {

/// A CIELAB distance that is clearly visible. About 2.3 is just noticeable.
constexpr double visible_distance = 5;
constexpr double max_mean_distance = 0.5;
constexpr double max_visible_fraction = 1.0 / 500;

std::array<std::size_t, 4> block_at(const Image& image, int left, int top) {
    const auto byte_of = [&](int x, int y) {
        return 4 *
               (static_cast<std::size_t>(std::min(y, image.height - 1)) * image.width + std::min(x, image.width - 1));
    };
    return {byte_of(left, top), byte_of(left + 1, top), byte_of(left, top + 1), byte_of(left + 1, top + 1)};
}

/// The CIELAB colour of a block of 2 x 2 pixels, as the eye blends them.
Vec3 lab_of(const Image& image, std::span<const std::size_t> block) {
    static const auto linear = [] {
        std::array<double, 256> table{};
        for (std::size_t byte = 0; byte < table.size(); ++byte) {
            table[byte] = srgb_to_linear(static_cast<double>(byte) / 255);
        }
        return table;
    }();
    Vec3 light(0);
    for (const std::size_t pixel : block) {
        light +=
            Vec3(linear[image.pixels[pixel]], linear[image.pixels[pixel + 1]], linear[image.pixels[pixel + 2]]) / 4.0;
    }
    const Mat3 xyz_rows({0.4124, 0.3576, 0.1805}, {0.2126, 0.7152, 0.0722}, {0.0193, 0.1192, 0.9505});
    const Vec3 xyz = (light * xyz_rows) / (Vec3(1) * xyz_rows);
    const auto curve = [](double ratio) { return ratio > 0.008856 ? std::cbrt(ratio) : 7.787 * ratio + 16.0 / 116; };
    return {116 * curve(xyz.y) - 16, 500 * (curve(xyz.x) - curve(xyz.y)), 200 * (curve(xyz.y) - curve(xyz.z))};
}

} // namespace

PictureMatch match_pictures(const Image& first, const Image& second) {
    if (first.width != second.width || first.height != second.height || first.format != second.format) {
        return {false,
                fmt("one is {} x {} and the other {} x {}", first.width, first.height, second.width, second.height)};
    }
    Image difference = first;
    int blocks = 0;
    int visible_blocks = 0;
    double total = 0;
    for (int top = 0; top < first.height; top += 2) {
        for (int left = 0; left < first.width; left += 2) {
            const auto block = block_at(first, left, top);
            const Vec3 colour = lab_of(first, block);
            const double distance = glm::distance(colour, lab_of(second, block));
            ++blocks;
            visible_blocks += distance > visible_distance ? 1 : 0;
            total += distance;
            const Vec3 shown =
                glm::mix(Vec3(std::max(colour.x, 0.0)), Vec3(255, 0, 0), std::min(distance / visible_distance, 1.0));
            for (const std::size_t pixel : block) {
                std::ranges::copy(std::array{shown.x, shown.y, shown.z, 255.0}, &difference.pixels[pixel]);
            }
        }
    }
    return {total < max_mean_distance * blocks && visible_blocks < max_visible_fraction * blocks,
            fmt("{:.2f}% of it differs visibly, and the mean distance in CIELAB is {:.2f}",
                100.0 * visible_blocks / blocks, total / blocks),
            std::move(difference)};
}

} // namespace cairn
