// Finds the EXIF data in JPEG, PNG and WebP files, for libexif to read.
#include "image_readers.hpp"

#include <libexif/exif-data.h>

#include <algorithm>
#include <bit>
#include <memory>

namespace cairn {
namespace {

constexpr std::string_view exif_mark("Exif\0\0", 6);

/// Skips stray bytes between the segments, as libjpeg does.
std::string_view exif_in_jpeg(std::string_view bytes) {
    constexpr unsigned char start_of_scan = 0xDA;
    constexpr unsigned char application_1 = 0xE1;
    for (std::size_t at = bytes.find('\xFF', 2); at < bytes.size() && at + 4 <= bytes.size();
         at = bytes.find('\xFF', at)) {
        const auto marker = static_cast<unsigned char>(bytes[++at]);
        if (marker == start_of_scan) {
            break;
        }
        if (marker == 0 || marker == 0xFF) {
            continue;
        }
        const std::size_t length = std::max<std::size_t>(std::byteswap(read_at<std::uint16_t>(bytes, at + 1)), 2);
        const std::string_view segment = bytes.substr(at + 3, length - 2);
        if (marker == application_1 && segment.starts_with(exif_mark)) {
            return segment;
        }
        at += 1 + length;
    }
    return {};
}

std::string_view exif_in_png(std::string_view bytes) {
    for (std::size_t at = 8; at + 8 <= bytes.size();) {
        const std::size_t length = std::byteswap(read_at<std::uint32_t>(bytes, at));
        if (bytes.substr(at + 4, 4) == "eXIf") {
            return bytes.substr(at + 8, length);
        }
        at += 12 + length;
    }
    return {};
}

std::string_view exif_in_webp(std::string_view bytes) {
    for (std::size_t at = 12; at + 8 <= bytes.size();) {
        const std::size_t length = read_at<std::uint32_t>(bytes, at + 4);
        if (bytes.substr(at, 4) == "EXIF") {
            return bytes.substr(at + 8, length);
        }
        at += 8 + length + length % 2;
    }
    return {};
}

} // namespace

Orientation read_orientation(std::string_view bytes) {
    const std::string_view found = bytes.starts_with("\xFF\xD8")  ? exif_in_jpeg(bytes)
                                   : bytes.starts_with("\x89PNG") ? exif_in_png(bytes)
                                   : bytes.starts_with("RIFF")    ? exif_in_webp(bytes)
                                                                  : "";
    if (found.empty()) {
        return {};
    }
    const std::string marked = std::string(found.starts_with(exif_mark) ? "" : exif_mark).append(found);
    const std::unique_ptr<ExifData, void (*)(ExifData*)> exif(
        exif_data_new_from_data(reinterpret_cast<const unsigned char*>(marked.data()), marked.size()), exif_data_unref);
    const ExifEntry* entry = exif ? exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION) : nullptr;
    if (entry == nullptr || entry->format != EXIF_FORMAT_SHORT || entry->size < 2) {
        return {};
    }
    return {exif_get_short(entry->data, exif_data_get_byte_order(exif.get()))};
}

} // namespace cairn
