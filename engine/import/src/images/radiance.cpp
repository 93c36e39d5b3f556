// Radiance's HDR image format: Ward, "Real Pixels" (Graphics Gems II, 1991), and "The RADIANCE File Formats".
#include "image_readers.hpp"

#include <algorithm>
#include <cmath>
#include <sstream>

namespace cairn {
namespace {

class RadianceReader {
public:
    explicit RadianceReader(std::string_view bytes) : rest_(bytes) {}

    Result<Image> read() {
        for (std::string_view line = take_line(); !line.empty(); line = take_line()) {
            if (line.starts_with("FORMAT=") && !line.contains("32-bit_rle_rgbe")) {
                return fail("is a Radiance HDR in the format {}, and only RGBE is read", line.substr(7, 40));
            }
        }
        std::istringstream resolution{std::string(take_line())};
        std::string down;
        std::string across;
        std::int64_t height = 0;
        std::int64_t width = 0;
        if (!(resolution >> down >> height >> across >> width) || (down != "-Y" && down != "+Y") ||
            (across != "+X" && across != "-X")) {
            return fail("is a Radiance HDR whose header does not end in a size such as '-Y 512 +X 1024'");
        }
        CAIRN_TRY(check_image_size(width, height));
        if (height * 4 > std::ssize(rest_)) {
            return fail("is a Radiance HDR that is cut short");
        }
        Image image{static_cast<int>(width), static_cast<int>(height), {}, PixelFormat::rgba16f};
        // The image grows row by row, so that a header alone cannot allocate gigabytes.
        image.pixels.reserve(std::min(image.expected_bytes(), rest_.size() * 8));
        row_.resize(width * 4);
        for (std::int64_t y = 0; y < height; ++y) {
            if (!read_row()) {
                return fail("is a Radiance HDR that is damaged or cut short in row {}", y + 1);
            }
            append_row(image, across == "-X");
        }
        for (std::int64_t y = 0; down == "+Y" && y < height / 2; ++y) {
            const auto row = [&](std::int64_t index) { return image.pixels.begin() + index * width * 8; };
            std::swap_ranges(row(y), row(y + 1), row(height - 1 - y));
        }
        return image;
    }

private:
    std::string_view take_line() {
        std::string_view line = rest_.substr(0, rest_.find('\n'));
        rest_.remove_prefix(std::min(line.size() + 1, rest_.size()));
        line.remove_suffix(line.ends_with('\r') ? 1 : 0);
        return line;
    }

    std::size_t peek(std::size_t offset) const { return static_cast<std::uint8_t>(rest_[offset]); }

    bool read_row() {
        const std::size_t width = row_.size() / 4;
        if (rest_.size() < 4 || width < 8 || peek(0) != 2 || peek(1) != 2 || peek(2) * 256 + peek(3) != width) {
            return read_old_style_row();
        }
        rest_.remove_prefix(4);
        for (std::size_t channel = 0; channel < 4; ++channel) {
            for (std::size_t x = 0; x < width;) {
                const bool repeats = !rest_.empty() && peek(0) > 128;
                const std::size_t length = rest_.empty() ? 0 : peek(0) - (repeats ? 128 : 0);
                const std::size_t stored = repeats ? 1 : length;
                if (length == 0 || x + length > width || stored >= rest_.size()) {
                    return false;
                }
                for (std::size_t step = 0; step < length; ++step, ++x) {
                    row_[x * 4 + channel] = static_cast<std::uint8_t>(peek(repeats ? 1 : 1 + step));
                }
                rest_.remove_prefix(1 + stored);
            }
        }
        return true;
    }

    /// The older form, in which the pixel (1, 1, 1, n) repeats the one before it.
    bool read_old_style_row() {
        unsigned shift = 0;
        for (std::size_t at = 0; at < row_.size(); rest_.remove_prefix(4)) {
            if (rest_.size() < 4) {
                return false;
            }
            if (at == 0 || !rest_.starts_with("\1\1\1")) {
                std::memcpy(&row_[at], rest_.data(), 4);
                at += 4;
                shift = 0;
                continue;
            }
            const std::size_t end = at + (peek(3) << shift) * 4;
            if (shift > 8 || end > row_.size()) {
                return false;
            }
            for (; at < end; ++at) {
                row_[at] = row_[at - 4];
            }
            shift += 8;
        }
        return true;
    }

    void append_row(Image& image, bool mirrored) const {
        const std::size_t start = image.pixels.size();
        image.pixels.resize(start + row_.size() * 2);
        for (std::size_t at = 0; at < row_.size(); at += 4) {
            const std::uint8_t* rgbe = &row_[mirrored ? row_.size() - 4 - at : at];
            const float unit = rgbe[3] == 0 ? 0 : std::ldexp(1.0F, rgbe[3] - 136);
            put_half_pixel(&image.pixels[start + at * 2], rgbe[0] * unit, rgbe[1] * unit, rgbe[2] * unit, 1);
        }
    }

    std::string_view rest_;
    std::vector<std::uint8_t> row_;
};

} // namespace

Result<Image> read_radiance(std::string_view bytes) {
    return RadianceReader(bytes).read();
}

} // namespace cairn
