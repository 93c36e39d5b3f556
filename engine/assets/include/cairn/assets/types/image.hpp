#pragma once

#include <cairn/assets/images/orientation.hpp>

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace cairn {

class AssetType;

enum class PixelFormat : std::uint8_t {
    /// Straight alpha.
    rgba8,
    /// Half floats of linear light.
    rgba16f,
    // Blocks of 4 x 4 pixels, as the GPU reads them.
    bc1,
    bc2,
    bc3,
    bc4,
    bc5,
    bc6h,
    bc6h_signed,
    bc7,
};

constexpr bool is_compressed(PixelFormat format) {
    return format >= PixelFormat::bc1;
}

constexpr bool is_hdr(PixelFormat format) {
    return format == PixelFormat::rgba16f || format == PixelFormat::bc6h || format == PixelFormat::bc6h_signed;
}

/// The bytes of one level of one face.
std::size_t byte_size(PixelFormat format, int width, int height);

/// Rows run from the top. Unless it is HDR, the slot that uses an image decides whether it is sRGB.
struct Image {
    static constexpr int longest_side = 16384;

    int width = 0;
    int height = 0;
    /// Every level of the first face, largest first, then those of the next, with nothing between.
    std::vector<std::uint8_t> pixels;
    PixelFormat format = PixelFormat::rgba8;
    /// Mipmaps that came with the file, the full size included.
    int levels = 1;
    /// Six for a cube map, in the order +X, -X, +Y, -Y, +Z, -Z.
    int faces = 1;
    std::uint32_t revision = 0;
    /// From an importer that got past damage, for the log. It is not stored.
    std::string warning;

    /// What `pixels` must hold.
    std::size_t expected_bytes() const;
    std::span<const std::uint8_t> level(int index, int face = 0) const;

    static const AssetType& asset_type();
};

/// Only an `rgba8` image of one level and one face is turned.
Image turn_upright(Image stored, Orientation orientation);

} // namespace cairn
