#include <cairn/assets/images/png.hpp>

#include <png.h>

namespace cairn {
namespace {

Result<std::string> encode(const Image& image, png_uint_32 flags) {
    png_image png{
        .version = PNG_IMAGE_VERSION,
        .width = static_cast<png_uint_32>(image.width),
        .height = static_cast<png_uint_32>(image.height),
        .format = PNG_FORMAT_RGBA,
        .flags = flags,
    };
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(png);
    std::string bytes(size, '\0');
    if (png_image_write_to_memory(&png, bytes.data(), &size, 0, image.pixels.data(), 0, nullptr) == 0) {
        return fail("cannot be encoded as a PNG: {}", static_cast<const char*>(png.message));
    }
    bytes.resize(size);
    return bytes;
}

} // namespace

Result<std::string> encode_png(const Image& image) {
    return encode(image, 0);
}

Result<std::string> encode_png_quickly(const Image& image) {
    return encode(image, PNG_IMAGE_FLAG_FAST);
}

} // namespace cairn
