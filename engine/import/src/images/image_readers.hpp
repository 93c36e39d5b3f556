#pragma once

#include <cairn/import/image.hpp>

#include <cstring>

namespace cairn {

Status check_image_size(std::int64_t width, std::int64_t height);

/// A cleared image of one level, if its size is within the limit.
Result<Image> allocate_image(std::int64_t width, std::int64_t height, PixelFormat format = PixelFormat::rgba8);

/// Writes a pixel of an `rgba16f` image. What is too bright for a half float, or no number, is brought into range.
void put_half_pixel(std::uint8_t* pixel, float red, float green, float blue, float alpha);

/// A little-endian number that is known to lie within `bytes`.
template <class T>
T number_at(std::string_view bytes, std::size_t offset) {
    T number;
    std::memcpy(&number, bytes.data() + offset, sizeof number);
    return number;
}

Result<Image> read_jpeg(std::string_view bytes);
Result<Image> read_png(std::string_view bytes);
Result<Image> read_radiance(std::string_view bytes);
Result<Image> read_dds(std::string_view bytes);

/// A TGA file has no signature, so this goes by whether its header makes sense.
bool looks_like_tga(std::string_view bytes);
Result<Image> read_tga(std::string_view bytes);

} // namespace cairn
