// Truevision TGA, by its file format specification, version 2.0.
#include "image_readers.hpp"

#include <algorithm>
#include <array>

namespace cairn {
namespace {

using Pixel = std::array<std::uint8_t, 4>;

constexpr std::size_t header_size = 18;

enum class Content : std::uint8_t { mapped = 1, color = 2, grey = 3 };

struct Header {
    explicit Header(std::string_view bytes)
        : id_size(read_at<std::uint8_t>(bytes, 0)), has_map(read_at<std::uint8_t>(bytes, 1)),
          type(read_at<std::uint8_t>(bytes, 2)), map_first(read_at<std::uint16_t>(bytes, 3)),
          map_count(read_at<std::uint16_t>(bytes, 5)), map_bits(read_at<std::uint8_t>(bytes, 7)),
          width(read_at<std::uint16_t>(bytes, 12)), height(read_at<std::uint16_t>(bytes, 14)),
          bits(read_at<std::uint8_t>(bytes, 16)), descriptor(read_at<std::uint8_t>(bytes, 17)) {}

    Content content() const { return static_cast<Content>(type & ~8U); }
    bool is_run_length() const { return (type & 8U) != 0; }
    bool declares_alpha() const { return (descriptor & 15U) != 0; }
    bool starts_at_right() const { return (descriptor & 16U) != 0; }
    bool starts_at_top() const { return (descriptor & 32U) != 0; }

    unsigned id_size;
    unsigned has_map;
    unsigned type;
    unsigned map_first;
    unsigned map_count;
    unsigned map_bits;
    unsigned width;
    unsigned height;
    unsigned bits;
    unsigned descriptor;
};

bool is_color_depth(unsigned bits) {
    return bits == 15 || bits == 16 || bits == 24 || bits == 32;
}

Pixel color_of(std::string_view stored, bool has_alpha) {
    const auto byte = [&](std::size_t index) { return static_cast<std::uint8_t>(stored[index]); };
    if (stored.size() > 2) {
        return {byte(2), byte(1), byte(0), stored.size() == 4 ? byte(3) : std::uint8_t{255}};
    }
    const unsigned packed = read_at<std::uint16_t>(stored, 0);
    const auto five_bits = [&](unsigned shift) {
        return static_cast<std::uint8_t>((packed >> shift & 31U) * 255 / 31);
    };
    return {five_bits(10), five_bits(5), five_bits(0),
            static_cast<std::uint8_t>(has_alpha && packed < 0x8000 ? 0 : 255)};
}

class TgaReader {
public:
    explicit TgaReader(std::string_view bytes)
        : header_(bytes), rest_(bytes.substr(std::min(header_size + header_.id_size, bytes.size()))) {}

    Result<Image> read() {
        CAIRN_TRY(check_image_size(header_.width, header_.height));
        for (unsigned entry = 0; header_.has_map != 0 && entry < header_.map_count; ++entry) {
            const Result<std::string_view> stored = take(header_.map_bits);
            CAIRN_TRY(stored);
            map_.push_back(color_of(*stored, header_.declares_alpha()));
        }
        const std::size_t count = std::size_t{header_.width} * header_.height;
        if (count / (header_.is_run_length() ? 64 : 1) > rest_.size()) {
            return truncated();
        }
        Result<Image> image = allocate_image(header_.width, header_.height);
        for (std::size_t done = 0; done < count;) {
            CAIRN_TRY(read_packet(*image, done, count - done));
        }
        // Many programs write an alpha of zero everywhere in an image that has no alpha.
        bool invisible = true;
        for (std::size_t alpha = 3; alpha < image->pixels.size(); alpha += 4) {
            invisible &= image->pixels[alpha] == 0;
        }
        for (std::size_t alpha = 3; invisible && alpha < image->pixels.size(); alpha += 4) {
            image->pixels[alpha] = 255;
        }
        return image;
    }

private:
    static std::unexpected<Error> truncated() { return fail("is a TGA that is cut short"); }

    Result<std::string_view> take(unsigned bits) {
        const std::size_t size = (bits + 7) / 8;
        if (size > rest_.size()) {
            return truncated();
        }
        const std::string_view taken = rest_.substr(0, size);
        rest_.remove_prefix(size);
        return taken;
    }

    Status read_pixel(Pixel& pixel) {
        const Result<std::string_view> stored = take(header_.bits);
        CAIRN_TRY(stored);
        const auto first = static_cast<std::uint8_t>(stored->front());
        const auto last = static_cast<std::uint8_t>(stored->back());
        if (header_.content() == Content::color) {
            pixel = color_of(*stored, header_.declares_alpha());
        } else if (header_.content() == Content::grey) {
            pixel = {first, first, first, stored->size() == 2 ? last : std::uint8_t{255}};
        } else {
            const unsigned index = stored->size() == 2 ? last * 256U + first : first;
            if (index - header_.map_first >= map_.size()) {
                return fail("is a TGA that uses colour {}, which its palette does not have", index);
            }
            pixel = map_[index - header_.map_first];
        }
        return {};
    }

    /// A file that is not run-length coded is one long packet.
    Status read_packet(Image& image, std::size_t& done, std::size_t left) {
        std::size_t length = left;
        bool repeats = false;
        if (header_.is_run_length()) {
            const Result<std::string_view> lead = take(8);
            CAIRN_TRY(lead);
            const auto code = static_cast<std::uint8_t>(lead->front());
            length = std::min<std::size_t>(code % 128 + 1, left);
            repeats = code >= 128;
        }
        Pixel pixel{};
        for (std::size_t step = 0; step < length; ++step, ++done) {
            if (step == 0 || !repeats) {
                CAIRN_TRY(read_pixel(pixel));
            }
            const std::size_t across = done % header_.width;
            const std::size_t down = done / header_.width;
            const std::size_t x = header_.starts_at_right() ? header_.width - 1 - across : across;
            const std::size_t y = header_.starts_at_top() ? down : header_.height - 1 - down;
            std::ranges::copy(pixel, &image.pixels[(y * header_.width + x) * 4]);
        }
        return {};
    }

    Header header_;
    std::string_view rest_;
    std::vector<Pixel> map_;
};

} // namespace

bool looks_like_tga(std::string_view bytes) {
    if (bytes.size() < header_size) {
        return false;
    }
    const Header header(bytes);
    const bool small = header.bits == 8 || header.bits == 16;
    const bool has_map = header.has_map == 1 && is_color_depth(header.map_bits);
    return (has_map || header.has_map == 0) &&
           ((header.content() == Content::mapped && has_map && small) || (header.content() == Content::grey && small) ||
            (header.content() == Content::color && is_color_depth(header.bits)));
}

Result<Image> read_tga(std::string_view bytes) {
    return TgaReader(bytes).read();
}

} // namespace cairn
