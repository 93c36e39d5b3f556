// WebP, TGA, Radiance HDR and DDS. That compressed DDS files look like their PNGs is tested where they are drawn.
#include "bytes.hpp"
#include "support.hpp"

#include <cairn/import/image.hpp>

#include <glm/gtc/packing.hpp>
#include <webp/encode.h>

#include <cstring>

namespace cairn {
namespace {

using Bytes = std::vector<std::uint8_t>;

glm::vec4 half_pixel(const Image& image, std::size_t index) {
    std::uint64_t halves = 0;
    std::memcpy(&halves, &image.pixels.at(index * 8), sizeof halves);
    return glm::unpackHalf4x16(halves);
}

void expect_every_truncation_refused(const std::string& complete) {
    ok(import_image(complete));
    for (std::size_t length = 0; length < complete.size(); ++length) {
        EXPECT_FALSE(import_image(complete.substr(0, length))) << length << " of " << complete.size();
    }
}

TEST(Webp, ALosslessImageKeepsEveryByte) {
    const Bytes pixels{1, 2, 3, 255, 200, 100, 50, 128};
    std::uint8_t* encoded = nullptr;
    const std::size_t size = WebPEncodeLosslessRGBA(pixels.data(), 2, 1, 8, &encoded);
    const std::string file(reinterpret_cast<const char*>(encoded), size);
    WebPFree(encoded);
    EXPECT_EQ(ok(import_image(file)).pixels, pixels);
    EXPECT_FALSE(import_image(file.substr(0, size - 8)));
}

std::string tga(std::uint8_t type, std::uint8_t bits, std::uint8_t descriptor, const std::string& pixels) {
    return u8({0, 0, type}) + u16({0, 0}) + u8({0}) + u16({0, 0, 2, 2}) + u8({bits, descriptor}) + pixels;
}

TEST(Tga, RowsStartAtTheBottomUnlessTheHeaderSaysOtherwise) {
    const std::string greys = u8({10, 20, 30, 40});
    const auto reds = [&](std::uint8_t descriptor) {
        const Bytes pixels = ok(import_image(tga(3, 8, descriptor, greys))).pixels;
        return Bytes{pixels[0], pixels[4], pixels[8], pixels[12]};
    };
    EXPECT_EQ(reds(0), (Bytes{30, 40, 10, 20}));
    EXPECT_EQ(reds(32), (Bytes{10, 20, 30, 40}));
    EXPECT_EQ(reds(48), (Bytes{20, 10, 40, 30}));
}

TEST(Tga, RunsMayCrossRowsAndChannelsAreBlueFirst) {
    const std::string file = tga(10, 32, 40, u8({0x82, 1, 2, 3, 4, 0x00, 5, 6, 7, 8}));
    EXPECT_EQ(ok(import_image(file)).pixels, (Bytes{3, 2, 1, 4, 3, 2, 1, 4, 3, 2, 1, 4, 7, 6, 5, 8}));
    expect_every_truncation_refused(file);
}

TEST(Tga, AnAlphaOfZeroEverywhereIsNoAlpha) {
    EXPECT_EQ(ok(import_image(tga(10, 32, 0, u8({0x83, 1, 2, 3, 0})))).pixels[3], 255);
    EXPECT_EQ(ok(import_image(tga(10, 16, 0, u8({0x83}) + u16({0x7C00})))).pixels[0], 255);
}

TEST(Tga, APaletteIsFollowedAndChecked) {
    const std::string head = u8({0, 1, 1}) + u16({5, 2}) + u8({24}) + u16({0, 0, 2, 1}) + u8({8, 0, 1, 2, 3, 4, 5, 6});
    EXPECT_EQ(ok(import_image(head + u8({6, 5}))).pixels, (Bytes{6, 5, 4, 255, 3, 2, 1, 255}));
    EXPECT_EQ(error_of(import_image(head + u8({6, 4}))),
              "is a TGA that uses colour 4, which its palette does not have");
}

TEST(Radiance, APixelIsItsMantissasTimesTwoToItsExponent) {
    const Image image = ok(import_image("#?RADIANCE\r\nFORMAT=32-bit_rle_rgbe\r\n\r\n+Y 2 +X 1\r\n" +
                                        u8({128, 64, 0, 129, 255, 128, 128, 200})));
    EXPECT_EQ(image.format, PixelFormat::rgba16f);
    EXPECT_EQ(half_pixel(image, 1), glm::vec4(1, 0.5, 0, 1));
    EXPECT_EQ(half_pixel(image, 0), glm::vec4(65504, 65504, 65504, 1)) << "the brightest half float, not infinity";
}

TEST(Radiance, RowsMayBeRunLengthCodedByChannel) {
    const std::string file =
        "#?RADIANCE\n\n-Y 1 +X 8\n" + u8({2, 2, 0, 8, 136, 128, 2, 32, 64, 134, 0, 136, 0, 136, 130});
    const Image image = ok(import_image(file));
    EXPECT_EQ(half_pixel(image, 1), glm::vec4(2, 1, 0, 1));
    EXPECT_EQ(half_pixel(image, 7), glm::vec4(2, 0, 0, 1));
    expect_every_truncation_refused(file);
}

struct Dds {
    std::uint32_t width = 1;
    std::uint32_t height = 1;
    std::uint32_t levels = 0;
    std::uint32_t dxgi = 28;
    std::uint32_t flags = 0;
    std::uint32_t array = 1;

    std::string with(const std::string& pixels) const {
        return "DDS " + u32({124, 0, height, width, 0, 0, levels}) + std::string(44, '\0') + u32({32, 4}) + "DX10" +
               std::string(40, '\0') + u32({dxgi, 3, flags, array, 0}) + pixels;
    }
};

TEST(Dds, PackedAndFloatPixelsAreConverted) {
    EXPECT_EQ(ok(import_image(Dds{.dxgi = 85}.with(u16({0xF81F})))).pixels, (Bytes{255, 0, 255, 255}));
    EXPECT_EQ(ok(import_image(Dds{.dxgi = 87}.with(u8({1, 2, 3, 4})))).pixels, (Bytes{3, 2, 1, 4}));
    EXPECT_EQ(ok(import_image(Dds{.dxgi = 61}.with(u8({9})))).pixels, (Bytes{9, 9, 9, 255}));
    EXPECT_EQ(half_pixel(ok(import_image(Dds{.dxgi = 2}.with(bytes_of<float>({4, 0.5, 0, 1})))), 0),
              glm::vec4(4, 0.5, 0, 1));
}

TEST(Dds, BlocksStayAsTheyAreWithEveryLevelOfEveryFace) {
    // 8, 4, 2 and 1 pixels a side are 4, 1, 1 and 1 blocks of 8 bytes.
    std::string blocks(6UL * 7 * 8, '\0');
    blocks[(2 * 7 + 4) * 8UL] = 42;
    const std::string file = Dds{8, 8, 4, 71, 4}.with(blocks);
    const Image image = ok(import_image(file));
    EXPECT_EQ(image.format, PixelFormat::bc1);
    EXPECT_EQ(image.faces, 6);
    EXPECT_EQ(image.level(1, 2)[0], 42);
    expect_every_truncation_refused(file);
}

TEST(Dds, SignedBlocksAreMovedToTheUnsignedRange) {
    EXPECT_EQ(ok(import_image(Dds{.dxgi = 81}.with(u8({127, 0x81, 1, 2, 3, 4, 5, 6})))).pixels,
              (Bytes{255, 0, 1, 2, 3, 4, 5, 6}));
}

/// One pixel or block under a Direct3D 9 header. `format` is its flags, four characters, bit count and masks.
std::string legacy_dds(std::initializer_list<std::uint32_t> format, const std::string& pixels) {
    return "DDS " + u32({124, 0, 1, 1, 0, 0, 0}) + std::string(44, '\0') + u32({32}) + u32(format) +
           std::string(20, '\0') + pixels;
}

TEST(Dds, TwoChannelsAreRedAndGreenWithNoBlue) {
    // 0.6 and 0, from -1..1.
    for (const std::string& file : {
             Dds{.dxgi = 49}.with(u8({204, 128})),
             Dds{.dxgi = 35}.with(u16({52428, 32768})),
             Dds{.dxgi = 51}.with(u8({76, 0})),
             Dds{.dxgi = 37}.with(u16({19660, 0})),
             legacy_dds({0x40, 0, 32, 0xFFFF, 0xFFFF0000, 0, 0}, u16({52428, 32768})),
             legacy_dds({0x80000, 0, 16, 0xFF, 0xFF00, 0, 0}, u8({76, 0})),
             legacy_dds({0x80000, 0, 32, 0xFFFF, 0xFFFF0000, 0, 0}, u16({19660, 0})),
         }) {
        EXPECT_EQ(ok(import_image(file)).pixels, (Bytes{204, 128, 0, 255}));
    }
    EXPECT_EQ(ok(import_image(Dds{.dxgi = 51}.with(u8({0x80, 0x81})))).pixels, (Bytes{0, 0, 0, 255}));
    const auto pair = [](float x, float y) {
        return half_pixel(ok(import_image(Dds{.dxgi = 16}.with(bytes_of<float>({x, y})))), 0);
    };
    EXPECT_EQ(pair(0.75, 0.5), glm::vec4(0.75, 0.5, 0, 1));
    EXPECT_EQ(pair(0.5, -0.5), glm::vec4(0.75, 0.25, 0, 1));
    EXPECT_EQ(pair(0, 0), glm::vec4(0.5, 0.5, 0, 1));
}

TEST(Dds, NormalsInAlphaAreMovedToRedAndGreenButAnOrdinaryImagesAlphaIsNot) {
    const auto grey_and_alpha = [](std::uint8_t grey, std::uint8_t alpha) {
        return ok(import_image(legacy_dds({0x20001, 0, 16, 0xFF, 0, 0, 0xFF00}, u8({grey, alpha})))).pixels;
    };
    EXPECT_EQ(grey_and_alpha(132, 125), (Bytes{132, 125, 0, 255}));
    EXPECT_EQ(grey_and_alpha(132, 255), (Bytes{132, 132, 132, 255}));

    // Greens of 31 and 33 sixty-thirds, which are 125 and 134. The first two texels take the second.
    const auto dxt5 = [](std::uint32_t flags, std::uint8_t alpha) {
        return ok(import_image(
            legacy_dds({flags, 0x35545844, 0, 0, 0, 0, 0},
                       u8({alpha, 0, 0, 0, 0, 0, 0, 0}) + u16({0xF800 + 31 * 32, 0xF800 + 33 * 32}) + u32({5}))));
    };
    EXPECT_EQ(dxt5(4, 130).format, PixelFormat::bc5);
    EXPECT_EQ(dxt5(4, 130).pixels, (Bytes{130, 0, 0, 0, 0, 0, 0, 0, 134, 125, 0x40, 0x92, 0x24, 0x49, 0x92, 0x24}));
    EXPECT_EQ(dxt5(4, 255).format, PixelFormat::bc3) << "orange";
    EXPECT_EQ(dxt5(0x80000004, 255).format, PixelFormat::bc5);
}

TEST(Dds, WhatCannotBeReadIsRefusedByName) {
    EXPECT_TRUE(contains(error_of(import_image(Dds{.dxgi = 103}.with("...."))), "DXGI format 103"));
    EXPECT_TRUE(contains(error_of(import_image(Dds{.array = 3}.with("...."))), "volume or array"));
    EXPECT_TRUE(contains(error_of(import_image(Dds{.levels = 40}.with("...."))), "40 mipmaps"));
    EXPECT_TRUE(contains(error_of(import_image(Dds{.width = 0xFFFFFFFF}.with("...."))), "the limit is 16384"));
    EXPECT_TRUE(contains(error_of(import_image(Dds{16384, 16384}.with("...."))), "cut short"));
}

TEST(SharedImages, UncompressedDdsFilesHoldTheirKnownPixels) {
    CAIRN_NEED_SHARED_DATA();
    const auto load = [](const std::string& name) {
        return ok(import_image(ok(read_file(shared_data("textures/" + name)))));
    };
    EXPECT_EQ(load("dds/argb-32bpp_MipMaps-1.dds").pixels, load("dds/argb-32bpp_MipMaps-1.png").pixels);

    // The PNG is the cube unfolded into a cross, with these faces' corners.
    const Image cube = load("dds/cube/Pretoria Gardens DX10.dds");
    const Image cross = load("dds/cube/Pretoria Gardens DX10.png");
    const std::array<glm::ivec2, 6> corners{{{2, 1}, {0, 1}, {1, 0}, {1, 2}, {1, 1}, {3, 1}}};
    int worst = 0;
    for (int face = 0; face < 6; ++face) {
        for (int at = 0; at < 128 * 128 * 4; ++at) {
            const int in_cross = ((corners[face].y * 128 + at / 512) * 512 + corners[face].x * 128) * 4 + at % 512;
            worst = std::max(worst, std::abs(cube.level(0, face)[at] - cross.pixels.at(in_cross)));
        }
    }
    EXPECT_EQ(worst, 0);

    const Image sky = load("hdr/dresden_square_1k.hdr");
    EXPECT_EQ(glm::ivec2(sky.width, sky.height), glm::ivec2(1024, 512));
}

} // namespace
} // namespace cairn
