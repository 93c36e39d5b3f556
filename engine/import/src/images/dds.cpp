// DirectDraw Surface files, by Microsoft's "Programming Guide for DDS" and the DXGI_FORMAT list.
#include "dds_normals.hpp"
#include "image_readers.hpp"

#include <glm/gtc/packing.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <optional>

namespace cairn {
namespace {

/// How a file stores its pixels.
struct Layout {
    enum class Storage : std::uint8_t {
        blocks,
        signed_blocks,
        masks,
        signed_masks,
        halves,
        floats,
        small_floats,
        shared_exponent
    };

    Storage storage = Storage::blocks;
    PixelFormat format = PixelFormat::rgba8;
    /// Bytes in a pixel, for a format that is not block-compressed.
    std::size_t size = 0;
    /// Red, green, blue and alpha.
    std::array<std::uint64_t, 4> masks{};
};

using enum Layout::Storage;

Layout packed(std::size_t size, std::uint64_t red, std::uint64_t green, std::uint64_t blue, std::uint64_t alpha) {
    return {masks, PixelFormat::rgba8, size, {red, green, blue, alpha}};
}

Layout packed_signed(std::size_t size, std::uint64_t red, std::uint64_t green, std::uint64_t blue,
                     std::uint64_t alpha) {
    return {signed_masks, PixelFormat::rgba8, size, {red, green, blue, alpha}};
}

/// Typeless, UNORM and sRGB formats are treated alike, since the slot that uses an image decides its colour space.
std::optional<Layout> dxgi_layout(std::uint32_t code) {
    using enum PixelFormat;
    struct Row {
        std::uint32_t first;
        std::uint32_t last;
        Layout layout;
    };
    static const std::vector<Row> rows{
        {2, 2, {floats, rgba16f, 16}},
        {6, 6, {floats, rgba16f, 12}},
        {10, 10, {halves, rgba16f, 8}},
        {11, 11, packed(8, 0xFFFF, 0xFFFF0000, 0xFFFF00000000, 0xFFFF000000000000)},
        {13, 13, packed_signed(8, 0xFFFF, 0xFFFF0000, 0xFFFF00000000, 0xFFFF000000000000)},
        {15, 16, {floats, rgba16f, 8}},
        {23, 24, packed(4, 0x3FF, 0xFFC00, 0x3FF00000, 0xC0000000)},
        {26, 26, {small_floats, rgba16f, 4}},
        {27, 29, packed(4, 0xFF, 0xFF00, 0xFF0000, 0xFF000000)},
        {31, 31, packed_signed(4, 0xFF, 0xFF00, 0xFF0000, 0xFF000000)},
        {33, 33, packed(4, 0xFFFF, 0xFFFF0000, 0, 0)},
        {34, 34, {halves, rgba16f, 4}},
        {35, 36, packed(4, 0xFFFF, 0xFFFF0000, 0, 0)},
        {37, 38, packed_signed(4, 0xFFFF, 0xFFFF0000, 0, 0)},
        {41, 41, {floats, rgba16f, 4}},
        {48, 50, packed(2, 0xFF, 0xFF00, 0, 0)},
        {51, 52, packed_signed(2, 0xFF, 0xFF00, 0, 0)},
        {54, 54, {halves, rgba16f, 2}},
        {56, 56, packed(2, 0xFFFF, 0xFFFF, 0xFFFF, 0)},
        {60, 61, packed(1, 0xFF, 0xFF, 0xFF, 0)},
        {65, 65, packed(1, 0, 0, 0, 0xFF)},
        {67, 67, {shared_exponent, rgba16f, 4}},
        {70, 72, {blocks, bc1}},
        {73, 75, {blocks, bc2}},
        {76, 78, {blocks, bc3}},
        {79, 80, {blocks, bc4}},
        {81, 81, {signed_blocks, bc4}},
        {82, 83, {blocks, bc5}},
        {84, 84, {signed_blocks, bc5}},
        {85, 85, packed(2, 0xF800, 0x7E0, 0x1F, 0)},
        {86, 86, packed(2, 0x7C00, 0x3E0, 0x1F, 0x8000)},
        {87, 87, packed(4, 0xFF0000, 0xFF00, 0xFF, 0xFF000000)},
        {88, 88, packed(4, 0xFF0000, 0xFF00, 0xFF, 0)},
        {90, 91, packed(4, 0xFF0000, 0xFF00, 0xFF, 0xFF000000)},
        {92, 93, packed(4, 0xFF0000, 0xFF00, 0xFF, 0)},
        {94, 95, {blocks, bc6h}},
        {96, 96, {blocks, bc6h_signed}},
        {97, 99, {blocks, bc7}},
        {115, 115, packed(2, 0xF00, 0xF0, 0xF, 0xF000)},
    };
    const auto row =
        std::ranges::find_if(rows, [&](const Row& each) { return code >= each.first && code <= each.last; });
    return row == rows.end() ? std::nullopt : std::optional(row->layout);
}

/// The DXGI format of a four-character code, or of the Direct3D 9 number that may stand in its place. Else zero.
std::uint32_t dxgi_code_of(std::string_view code) {
    constexpr auto named = std::to_array<std::pair<std::string_view, std::uint32_t>>({{"DXT1", 71},
                                                                                      {"DXT2", 74},
                                                                                      {"DXT3", 74},
                                                                                      {"DXT4", 77},
                                                                                      {"DXT5", 77},
                                                                                      {"ATI1", 80},
                                                                                      {"BC4U", 80},
                                                                                      {"BC4S", 81},
                                                                                      {"ATI2", 83},
                                                                                      {"A2XY", 83},
                                                                                      {"BC5U", 83},
                                                                                      {"BC5S", 84}});
    constexpr auto numbered = std::to_array<std::pair<std::uint32_t, std::uint32_t>>({{34, 35},
                                                                                      {36, 11},
                                                                                      {60, 51},
                                                                                      {63, 31},
                                                                                      {64, 37},
                                                                                      {110, 13},
                                                                                      {111, 54},
                                                                                      {112, 34},
                                                                                      {113, 10},
                                                                                      {114, 41},
                                                                                      {115, 16},
                                                                                      {116, 2},
                                                                                      {117, 51}});
    for (const auto& [name, dxgi] : named) {
        if (name == code) {
            return dxgi;
        }
    }
    for (const auto& [number, dxgi] : numbered) {
        if (number == read_at<std::uint32_t>(code, 0)) {
            return dxgi;
        }
    }
    return 0;
}

Result<Layout> legacy_layout(std::string_view header) {
    const auto word = [&](std::size_t offset) { return read_at<std::uint32_t>(header, offset); };
    const auto has = [&](std::uint32_t flags) { return (word(80) & flags) != 0; };
    constexpr std::uint32_t alpha = 0x3;
    constexpr std::uint32_t four_characters = 0x4;
    constexpr std::uint32_t rgb = 0x40;
    constexpr std::uint32_t luminance = 0x20000;
    constexpr std::uint32_t bump_and_luminance = 0x40000;
    constexpr std::uint32_t bump = 0x80000;
    if (has(four_characters)) {
        std::string code(header.substr(84, 4));
        if (const std::optional<Layout> layout = dxgi_layout(dxgi_code_of(code))) {
            return *layout;
        }
        std::ranges::replace_if(code, [](char letter) { return letter < ' ' || letter > '~'; }, '?');
        return fail("is a DDS in the format '{}', which Cairn does not read: use BC1 to BC7 or plain RGBA", code);
    }
    const std::uint32_t bits = word(88);
    if (!has(alpha | rgb | luminance | bump | bump_and_luminance) || bits == 0 || bits > 32 || bits % 8 != 0) {
        return fail("is a DDS whose pixels are neither RGB, grey nor BC1 to BC7");
    }
    if (has(bump | bump_and_luminance)) {
        return packed_signed(bits / 8, word(92), word(96), has(bump) ? word(100) : 0, has(bump) ? word(104) : 0);
    }
    const bool grey = has(luminance) && word(96) == 0;
    return packed(bits / 8, word(92), word(grey ? 92 : 96), word(grey ? 92 : 100), has(alpha) ? word(104) : 0);
}

/// The GPU interface has no signed BC4 or BC5. Moving each block's two endpoints from -1..1 to 0..1 preserves their
/// order, and so every value between them.
void make_unsigned(std::span<std::uint8_t> all_blocks) {
    for (std::size_t block = 0; block < all_blocks.size(); block += 8) {
        for (std::uint8_t& end : all_blocks.subspan(block, 2)) {
            end = static_cast<std::uint8_t>(((std::max<int>(static_cast<std::int8_t>(end), -127) + 127) * 255 + 127) /
                                            254);
        }
    }
}

void convert_masked(const Layout& layout, std::string_view stored, std::uint8_t* pixel) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, stored.data(), layout.size);
    for (std::size_t channel = 0; channel < 4; ++channel) {
        const std::uint64_t mask = layout.masks[channel];
        if (mask == 0) {
            pixel[channel] = channel == 3 ? 255 : 0;
            continue;
        }
        const std::uint64_t largest = mask >> std::countr_zero(mask);
        std::uint64_t value = (bits & mask) >> std::countr_zero(mask);
        std::uint64_t span = largest;
        if (layout.storage == signed_masks && largest > 1) {
            // From -1..1 to 0..1. The two lowest numbers both mean -1.
            value = std::max<std::uint64_t>(value ^ (largest / 2 + 1), 1) - 1;
            span = largest - 1;
        }
        pixel[channel] = static_cast<std::uint8_t>((value * 255 + span / 2) / span);
    }
}

glm::vec4 float_pixel(const Layout& layout, std::string_view stored) {
    glm::vec4 color(0, 0, 0, 1);
    if (layout.storage == small_floats || layout.storage == shared_exponent) {
        const auto bits = read_at<std::uint32_t>(stored, 0);
        color = {layout.storage == small_floats ? glm::unpackF2x11_1x10(bits) : glm::unpackF3x9_E1x5(bits), 1};
    } else {
        const std::size_t step = layout.storage == halves ? 2 : 4;
        for (std::size_t at = 0; at < layout.size; at += step) {
            color[static_cast<int>(at / step)] =
                step == 2 ? glm::unpackHalf1x16(read_at<std::uint16_t>(stored, at)) : read_at<float>(stored, at);
        }
        color = layout.size == step ? glm::vec4(glm::vec3(color.r), 1) : color;
    }
    return color;
}

/// Whether two channels of floats run from -1 to 1, as a normal's X and Y may: some are negative, or all are zero.
bool has_signed_pairs(const Layout& layout, std::string_view stored) {
    if (layout.size != (layout.storage == halves ? 4U : 8U) || (layout.storage != halves && layout.storage != floats)) {
        return false;
    }
    float low = 0;
    float high = 0;
    for (std::size_t at = 0; at < stored.size(); at += layout.size) {
        const glm::vec4 pair = float_pixel(layout, stored.substr(at));
        low = std::min({low, pair.x, pair.y});
        high = std::max({high, pair.x, pair.y});
    }
    constexpr float tolerance = 0.01F;
    return (low < -tolerance || high <= tolerance) && std::max(-low, high) <= 1 + tolerance;
}

Result<Image> read_pixels(Image image, const Layout& layout, std::string_view stored) {
    const bool compressed = is_compressed(layout.format);
    const std::size_t step = byte_size(layout.format, 1, 1);
    const std::size_t needed = compressed ? image.expected_bytes() : image.expected_bytes() / step * layout.size;
    if (stored.size() < needed) {
        return fail("is a DDS that is cut short: its pixels take {} bytes, and {} are there", needed, stored.size());
    }
    if (compressed) {
        image.pixels.assign(stored.begin(), stored.begin() + needed);
        make_unsigned(layout.storage == signed_blocks ? image.pixels : std::span<std::uint8_t>());
        return image;
    }
    image.pixels.resize(image.expected_bytes());
    const bool is_signed = has_signed_pairs(layout, stored.substr(0, needed));
    for (std::size_t pixel = 0; pixel < image.pixels.size() / step; ++pixel) {
        if (layout.format == PixelFormat::rgba8) {
            convert_masked(layout, stored.substr(pixel * layout.size), &image.pixels[pixel * step]);
            continue;
        }
        const glm::vec4 color = float_pixel(layout, stored.substr(pixel * layout.size));
        const glm::vec2 pair = is_signed ? (glm::vec2(color) + 1.0F) / 2.0F : glm::vec2(color);
        put_half_pixel(&image.pixels[pixel * step], pair.x, pair.y, color.b, color.a);
    }
    return image;
}

} // namespace

Result<Image> read_dds(std::string_view bytes) {
    const bool is_dx10 = bytes.size() >= 88 && bytes.substr(84, 4) == "DX10";
    const std::size_t header_size = is_dx10 ? 148 : 128;
    const auto word = [&](std::size_t offset) { return read_at<std::uint32_t>(bytes, offset); };
    if (bytes.size() < header_size || word(4) != 124) {
        return fail("is a DDS whose header is damaged or cut short");
    }
    CAIRN_TRY(check_image_size(word(16), word(12)));
    Image image{static_cast<int>(word(16)), static_cast<int>(word(12))};

    constexpr std::uint32_t cube = 0x200;
    constexpr std::uint32_t all_faces = 0xFC00;
    constexpr std::uint32_t volume = 0x200000;
    if ((word(112) & volume) != 0 || (is_dx10 && (word(132) == 4 || word(140) > 1))) {
        return fail("is a DDS volume or array, and only single images and cube maps are read");
    }
    const bool is_cube = is_dx10 ? (word(136) & 4U) != 0 : (word(112) & cube) != 0;
    if (is_cube && (image.width != image.height || (!is_dx10 && (word(112) & all_faces) != all_faces))) {
        return fail("is a DDS cube map that does not have six square faces");
    }
    image.faces = is_cube ? 6 : 1;

    const auto max_levels = static_cast<std::uint32_t>(std::bit_width(std::max(word(16), word(12))));
    if (word(28) > max_levels) {
        return fail("is a DDS with {} mipmaps, and its size allows {}", word(28), max_levels);
    }
    image.levels = std::max(static_cast<int>(word(28)), 1);

    const std::optional<Layout> dx10_layout = is_dx10 ? dxgi_layout(word(128)) : std::nullopt;
    if (is_dx10 && !dx10_layout) {
        return fail("is a DDS in DXGI format {}, which Cairn does not read: use BC1 to BC7 or plain RGBA", word(128));
    }
    const Result<Layout> layout = dx10_layout ? *dx10_layout : legacy_layout(bytes);
    CAIRN_TRY(layout);
    image.format = layout->format;
    Result<Image> read = read_pixels(std::move(image), *layout, bytes.substr(header_size));
    CAIRN_TRY(read);
    // Marks of DXT5nm: NVIDIA's tools set this flag, and AMD's write the channel order in place of the bit count.
    constexpr std::uint32_t normals = 0x80000000;
    if (read->format == PixelFormat::bc3) {
        unpack_dxt5nm(*read,
                      (word(80) & normals) != 0 || bytes.substr(88, 4) == "A2D5" || bytes.substr(88, 4) == "xGxR");
    } else if (layout->masks == std::array<std::uint64_t, 4>{0xFF, 0xFF, 0xFF, 0xFF00}) {
        unpack_grey_and_alpha_normals(*read);
    }
    return read;
}

} // namespace cairn
