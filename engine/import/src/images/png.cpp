#include "image_readers.hpp"
#include "png_decoder.hpp"

namespace cairn {

/// Samples are taken as they are stored. libpng's simple interface would correct them by the file's gamma, which bends
/// normal maps, and which glTF forbids.
Result<Image> read_png(std::string_view bytes) {
    PngDecoder decoder([&](std::span<png_byte> to) {
        const std::size_t copied = bytes.copy(reinterpret_cast<char*>(to.data()), to.size());
        bytes.remove_prefix(copied);
        return copied == to.size();
    });
    png_structp png = decoder.png;
    CAIRN_TRY(decoder.try_call([&] { png_read_info(png, decoder.info); }));
    const png_uint_32 width = png_get_image_width(png, decoder.info);
    const png_uint_32 height = png_get_image_height(png, decoder.info);
    CAIRN_TRY(check_image_size(width, height));
    CAIRN_TRY(decoder.check_length(bytes.size()));
    Result<Image> image = allocate_image(width, height);
    std::vector<png_bytep> rows(height);
    for (std::size_t row = 0; row < height; ++row) {
        rows[row] = &image->pixels[row * width * 4];
    }
    CAIRN_TRY(decoder.try_call([&] {
        png_set_expand(png);
        png_set_scale_16(png);
        png_set_gray_to_rgb(png);
        png_set_add_alpha(png, 255, PNG_FILLER_AFTER);
        png_set_interlace_handling(png);
        png_read_update_info(png, decoder.info);
        png_read_image(png, rows.data());
    }));
    return image;
}

} // namespace cairn
