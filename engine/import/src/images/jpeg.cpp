#include "image_readers.hpp"

#include <array>
#include <csetjmp>
#include <cstdio>

// jpeglib.h needs <cstdio> first.
#include <jpeglib.h>
// jerror.h needs jpeglib.h first.
#include <jerror.h>

namespace cairn {
namespace {

/// libjpeg's reading state, with its errors as values.
class JpegDecoder {
public:
    JpegDecoder() {
        state_.err = jpeg_std_error(&errors_);
        errors_.error_exit = on_error;
        errors_.emit_message = on_message;
        state_.client_data = this;
    }
    JpegDecoder(const JpegDecoder&) = delete;
    JpegDecoder& operator=(const JpegDecoder&) = delete;
    ~JpegDecoder() { jpeg_destroy_decompress(&state_); }

    Result<Image> read(std::string_view bytes) {
        CAIRN_TRY(try_call([&] {
            jpeg_create_decompress(&state_);
            state_.progress = &progress_;
            jpeg_mem_src(&state_, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
            jpeg_read_header(&state_, TRUE);
        }));
        if (state_.num_components == 4) {
            return fail("is a JPEG in CMYK: save it in RGB");
        }
        Result<Image> image = allocate_image(state_.image_width, state_.image_height);
        CAIRN_TRY(image);
        CAIRN_TRY(try_call([&] {
            state_.out_color_space = JCS_EXT_RGBA;
            jpeg_start_decompress(&state_);
            while (state_.output_scanline < state_.output_height) {
                JSAMPROW row = &image->pixels[std::size_t{4} * state_.output_width * state_.output_scanline];
                jpeg_read_scanlines(&state_, &row, 1);
            }
        }));
        if (is_truncated_ && !has_every_scan()) {
            return fail("is a JPEG that cannot be read: {}", truncated);
        }
        image->warning = warning_.empty() ? "" : "is a JPEG with a damaged part, which may show: " + warning_;
        return image;
    }

private:
    static constexpr std::string_view truncated = "it is cut short";

    /// libjpeg leaves `work` by a long jump, so it must hold nothing that has a destructor.
    Status try_call(const auto& work) {
        if (setjmp(exit_) != 0) {
            return fail("is a JPEG that cannot be read: {}", is_truncated_ ? truncated : error_);
        }
        work();
        return {};
    }

    /// A progressive file that ends between two scans lacks the last bits of some coefficients.
    bool has_every_scan() const {
        for (int component = 0; state_.coef_bits != nullptr && component < state_.num_components; ++component) {
            for (const int missing_bits : state_.coef_bits[component]) {
                if (missing_bits != 0) {
                    return false;
                }
            }
        }
        // Arithmetic coding gives no sign of data that is missing.
        return state_.arith_code == FALSE;
    }

    static JpegDecoder& of(j_common_ptr common) { return *static_cast<JpegDecoder*>(common->client_data); }

    static std::string message_of(j_common_ptr common) {
        std::array<char, JMSG_LENGTH_MAX> text{};
        common->err->format_message(common, text.data());
        return text.data();
    }

    [[noreturn]] static void on_error(j_common_ptr common) {
        of(common).error_ = message_of(common);
        std::longjmp(of(common).exit_, 1);
    }

    /// Most warnings are about the markers around the pixels. A negative level is a warning, and the rest are traces.
    static void on_message(j_common_ptr common, int level) {
        JpegDecoder& self = of(common);
        const int code = common->err->msg_code;
        self.is_truncated_ |= code == JWRN_JPEG_EOF;
        if (level < 0 && (code == JWRN_HIT_MARKER || code == JWRN_HUFF_BAD_CODE || code == JWRN_MUST_RESYNC)) {
            if (self.is_truncated_) {
                on_error(common);
            }
            self.warning_ = message_of(common);
        }
    }

    /// Without a limit, a progressive file can demand unbounded work.
    static void limit_scans(j_common_ptr common) {
        constexpr int max_scans = 500;
        if (of(common).state_.input_scan_number > max_scans) {
            of(common).error_ = fmt("it has more than {} scans", max_scans);
            std::longjmp(of(common).exit_, 1);
        }
    }

    jpeg_decompress_struct state_{};
    jpeg_error_mgr errors_{};
    jpeg_progress_mgr progress_{.progress_monitor = limit_scans};
    std::jmp_buf exit_{};
    std::string error_;
    std::string warning_;
    /// The bytes ran out before the marker that ends the image.
    bool is_truncated_ = false;
};

} // namespace

Result<Image> read_jpeg(std::string_view bytes) {
    return JpegDecoder().read(bytes);
}

} // namespace cairn
