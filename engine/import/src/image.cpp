#include <cairn/import/image.hpp>

#include <png.h>
#include <turbojpeg.h>

#include <memory>

namespace cairn {
namespace {

Result<Image> allocate(std::int64_t width, std::int64_t height) {
    if (width > Image::longest_side || height > Image::longest_side) {
        return fail("is {} by {} pixels, and the limit is {} a side", width, height, Image::longest_side);
    }
    return Image{static_cast<int>(width), static_cast<int>(height), std::vector<std::uint8_t>(width * height * 4)};
}

Result<Image> import_png(std::string_view bytes) {
    png_image png{.version = PNG_IMAGE_VERSION};
    const std::unique_ptr<png_image, void (*)(png_image*)> cleanup(&png, png_image_free);
    const auto damaged = [&] { return fail("is a damaged PNG: {}", static_cast<const char*>(png.message)); };
    if (png_image_begin_read_from_memory(&png, bytes.data(), bytes.size()) == 0) {
        return damaged();
    }
    Result<Image> image = allocate(png.width, png.height);
    CAIRN_TRY(image);
    png.format = PNG_FORMAT_RGBA;
    // Without this, libpng takes 16-bit samples as linear light and brightens them.
    png.flags |= PNG_IMAGE_FLAG_16BIT_sRGB;
    if (png_image_finish_read(&png, nullptr, image->pixels.data(), 0, nullptr) == 0) {
        return damaged();
    }
    return image;
}

Result<Image> import_jpeg(std::string_view bytes) {
    const std::unique_ptr<void, void (*)(tjhandle)> decoder(tj3Init(TJINIT_DECOMPRESS), tj3Destroy);
    const auto* data = reinterpret_cast<const unsigned char*>(bytes.data());
    const auto unreadable = [&] { return fail("is a JPEG that cannot be read: {}", tj3GetErrorStr(decoder.get())); };
    if (tj3DecompressHeader(decoder.get(), data, bytes.size()) != 0) {
        return unreadable();
    }
    const int width = tj3Get(decoder.get(), TJPARAM_JPEGWIDTH);
    const int height = tj3Get(decoder.get(), TJPARAM_JPEGHEIGHT);
    if (width < 1 || height < 1) {
        return fail("is a JPEG with no picture in it");
    }
    Result<Image> image = allocate(width, height);
    CAIRN_TRY(image);
    if (tj3Decompress8(decoder.get(), data, bytes.size(), image->pixels.data(), 0, TJPF_RGBA) != 0) {
        return unreadable();
    }
    return image;
}

} // namespace

Result<Image> import_image(std::string_view bytes) {
    if (bytes.starts_with("\x89PNG")) {
        return import_png(bytes);
    }
    if (bytes.starts_with("\xFF\xD8")) {
        return import_jpeg(bytes);
    }
    return fail("is neither a PNG nor a JPEG");
}

Result<std::string> encode_png(const Image& image) {
    png_image png{
        .version = PNG_IMAGE_VERSION,
        .width = static_cast<png_uint_32>(image.width),
        .height = static_cast<png_uint_32>(image.height),
        .format = PNG_FORMAT_RGBA,
    };
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(png);
    std::string bytes(size, '\0');
    if (png_image_write_to_memory(&png, bytes.data(), &size, 0, image.pixels.data(), 0, nullptr) == 0) {
        return fail("cannot be encoded as a PNG: {}", static_cast<const char*>(png.message));
    }
    bytes.resize(size);
    return bytes;
}

} // namespace cairn
