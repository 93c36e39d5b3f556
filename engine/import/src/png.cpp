#include "image_readers.hpp"

#include <png.h>

#include <csetjmp>

namespace cairn {
namespace {

/// Samples are taken as they are stored. libpng's simple interface would correct them by the file's gamma, which bends
/// normal maps, and which glTF forbids.
class PngReader {
public:
    explicit PngReader(std::string_view bytes) : rest_(bytes) { png_set_read_fn(png_, this, read_bytes); }
    PngReader(const PngReader&) = delete;
    PngReader& operator=(const PngReader&) = delete;
    ~PngReader() { png_destroy_read_struct(&png_, &info_, nullptr); }

    Result<Image> read() {
        if (!attempt([&] { png_read_info(png_, info_); })) {
            return damaged();
        }
        const std::size_t height = png_get_image_height(png_, info_);
        CAIRN_TRY(check_image_size(png_get_image_width(png_, info_), static_cast<std::int64_t>(height)));
        constexpr std::size_t best_deflate_ratio = 1032;
        if (png_get_rowbytes(png_, info_) * height / best_deflate_ratio > rest_.size()) {
            return fail("is a damaged PNG: it is cut short");
        }
        Result<Image> image = allocate_image(png_get_image_width(png_, info_), static_cast<std::int64_t>(height));
        std::vector<png_bytep> rows(height);
        for (std::size_t row = 0; row < height; ++row) {
            rows[row] = &image->pixels[row * image->width * 4];
        }
        const bool whole = attempt([&] {
            png_set_expand(png_);
            png_set_scale_16(png_);
            png_set_gray_to_rgb(png_);
            png_set_add_alpha(png_, 255, PNG_FILLER_AFTER);
            png_set_interlace_handling(png_);
            png_read_update_info(png_, info_);
            png_read_image(png_, rows.data());
        });
        return whole ? std::move(image) : damaged();
    }

private:
    /// libpng leaves `work` by a long jump, so it must hold nothing that has a destructor.
    bool attempt(const auto& work) {
        if (setjmp(png_jmpbuf(png_)) != 0) {
            return false;
        }
        work();
        return true;
    }

    std::unexpected<Error> damaged() const { return fail("is a damaged PNG: {}", problem_); }

    static void read_bytes(png_structp png, png_bytep to, std::size_t size) {
        std::string_view& rest = static_cast<PngReader*>(png_get_io_ptr(png))->rest_;
        if (size > rest.size()) {
            png_error(png, "it is cut short");
        }
        std::memcpy(to, rest.data(), size);
        rest.remove_prefix(size);
    }

    static void on_error(png_structp png, png_const_charp message) {
        static_cast<PngReader*>(png_get_error_ptr(png))->problem_ = message;
        png_longjmp(png, 1);
    }

    static void on_warning(png_structp /*png*/, png_const_charp /*message*/) {}

    std::string_view rest_;
    std::string problem_;
    png_structp png_ = png_create_read_struct(PNG_LIBPNG_VER_STRING, this, on_error, on_warning);
    png_infop info_ = png_create_info_struct(png_);
};

} // namespace

Result<Image> read_png(std::string_view bytes) {
    return PngReader(bytes).read();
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
