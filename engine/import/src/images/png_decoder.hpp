#pragma once

#include <cairn/core/error.hpp>

#include <png.h>

#include <csetjmp>
#include <functional>
#include <span>

namespace cairn {

/// libpng's reading state, with its errors as values.
class PngDecoder {
public:
    /// `source` fills a buffer with the file's next bytes, or returns false.
    explicit PngDecoder(std::function<bool(std::span<png_byte>)> source) : source_(std::move(source)) {
        png_set_read_fn(png, this, read_bytes);
    }
    PngDecoder(const PngDecoder&) = delete;
    PngDecoder& operator=(const PngDecoder&) = delete;
    ~PngDecoder() { png_destroy_read_struct(&png, &info, nullptr); }

    /// libpng leaves `work` by a long jump, so it must hold nothing that has a destructor.
    Status try_call(const auto& work) {
        if (setjmp(png_jmpbuf(png)) != 0) {
            return fail("is a damaged PNG: {}", error_);
        }
        work();
        return {};
    }

    /// Fails if the header declares more pixels than a file of that size could hold.
    Status check_length(std::size_t file_size) const {
        constexpr std::size_t best_deflate_ratio = 1032;
        const std::size_t declared = png_get_rowbytes(png, info) * png_get_image_height(png, info);
        return declared / best_deflate_ratio > file_size ? fail("is a damaged PNG: it is cut short") : Status();
    }

    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, this, on_error, on_warning);
    png_infop info = png_create_info_struct(png);

private:
    static void read_bytes(png_structp reading, png_bytep to, std::size_t size) {
        if (!static_cast<PngDecoder*>(png_get_io_ptr(reading))->source_({to, size})) {
            png_error(reading, "it is cut short");
        }
    }

    static void on_error(png_structp reading, png_const_charp message) {
        static_cast<PngDecoder*>(png_get_error_ptr(reading))->error_ = message;
        png_longjmp(reading, 1);
    }

    static void on_warning(png_structp /*reading*/, png_const_charp /*message*/) {}

    std::function<bool(std::span<png_byte>)> source_;
    std::string error_;
};

} // namespace cairn
