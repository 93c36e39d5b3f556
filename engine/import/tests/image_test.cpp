#include "support.hpp"

#include <cairn/assets/png.hpp>
#include <cairn/import/image.hpp>

#include <png.h>
#include <turbojpeg.h>

namespace cairn {
namespace {

/// Red above and blue below.
Image flag() {
    Image image{16, 32, {}};
    for (int pixel = 0; pixel < 16 * 32; ++pixel) {
        const std::uint8_t red = pixel < 16 * 16 ? 255 : 0;
        image.pixels.insert(image.pixels.end(), {red, 0, static_cast<std::uint8_t>(255 - red), 255});
    }
    return image;
}

std::string jpeg_of(const Image& image) {
    const std::unique_ptr<void, void (*)(tjhandle)> encoder(tj3Init(TJINIT_COMPRESS), tj3Destroy);
    tj3Set(encoder.get(), TJPARAM_QUALITY, 95);
    tj3Set(encoder.get(), TJPARAM_SUBSAMP, TJSAMP_444);
    unsigned char* bytes = nullptr;
    std::size_t size = 0;
    tj3Compress8(encoder.get(), image.pixels.data(), image.width, 0, image.height, TJPF_RGBA, &bytes, &size);
    const std::unique_ptr<void, void (*)(void*)> owned(bytes, tj3Free);
    return {reinterpret_cast<const char*>(bytes), size};
}

TEST(Image, APngKeepsEveryByte) {
    Image image = flag();
    image.pixels[3] = 7;
    const Image again = ok(import_image(ok(encode_png(image))));
    EXPECT_EQ(again.width, 16);
    EXPECT_EQ(again.pixels, image.pixels);
}

TEST(Image, AGreyPngIsSpreadToEveryChannel) {
    png_image png{.version = PNG_IMAGE_VERSION, .width = 1, .height = 1, .format = PNG_FORMAT_GRAY};
    const std::uint8_t grey = 100;
    std::string bytes(200, '\0');
    png_alloc_size_t size = bytes.size();
    ASSERT_NE(png_image_write_to_memory(&png, bytes.data(), &size, 0, &grey, 0, nullptr), 0);
    EXPECT_EQ(ok(import_image(bytes)).pixels, (std::vector<std::uint8_t>{100, 100, 100, 255}));
}

TEST(Image, APngsGammaIsIgnoredAndSixteenBitsAreRounded) {
    // libpng marks a linear image with a gamma of 1.
    png_image png{.version = PNG_IMAGE_VERSION, .width = 1, .height = 1, .format = PNG_FORMAT_LINEAR_Y};
    const std::uint16_t grey = 100 * 257;
    std::string bytes(300, '\0');
    png_alloc_size_t size = bytes.size();
    ASSERT_NE(png_image_write_to_memory(&png, bytes.data(), &size, 0, &grey, 0, nullptr), 0);
    ASSERT_TRUE(bytes.contains("gAMA"));
    EXPECT_EQ(ok(import_image(bytes)).pixels[0], 100);
}

TEST(Image, AJpegComesOutTheRightWayUp) {
    const Image image = ok(import_image(jpeg_of(flag())));
    ASSERT_EQ(image.pixels.size(), flag().pixels.size());
    EXPECT_TRUE(std::ranges::equal(image.pixels, flag().pixels, [](int a, int b) { return std::abs(a - b) <= 3; }));
}

TEST(Image, EveryTruncationIsAnError) {
    const std::string png = ok(encode_png(flag()));
    // The last 12 bytes of a PNG, and the checksum before them, hold no pixels.
    for (const std::string& whole : {png.substr(0, png.size() - 20), jpeg_of(flag())}) {
        for (std::size_t length = 0; length < whole.size(); ++length) {
            EXPECT_FALSE(import_image(whole.substr(0, length))) << length << " of " << whole.size();
        }
    }
    EXPECT_EQ(error_of(import_image("GIF89a")), "is not a PNG, JPEG, WebP, TGA, Radiance HDR or DDS image");
}

TEST(Image, OneThatIsTooWideIsRefused) {
    const Image wide{Image::longest_side + 1, 1, std::vector<std::uint8_t>(4UL * (Image::longest_side + 1))};
    EXPECT_EQ(error_of(import_image(ok(encode_png(wide)))), "is 16385 by 1 pixels, and the limit is 16384 a side");
}

} // namespace
} // namespace cairn
