// Uses mpg123 directly, because libsndfile estimates the length of a file with no index from its first block.
#include "sample_reader.hpp"

#include <mpg123.h>

#include <algorithm>
#include <cstdio>

namespace cairn {
namespace {

/// Skips ID3v2 tags, and the zeros that editors leave after them.
std::string_view after_tags(std::string_view bytes) {
    constexpr std::size_t header = 10;
    while (true) {
        bytes.remove_prefix(std::min(bytes.find_first_not_of('\0'), bytes.size()));
        if (!bytes.starts_with("ID3") || bytes.size() < header) {
            return bytes;
        }
        std::size_t size = 0;
        for (const unsigned char seven_bits : bytes.substr(6, 4)) {
            size = size * 128 + seven_bits % 128;
        }
        const bool has_footer = (static_cast<unsigned char>(bytes[5]) & 0x10U) != 0;
        bytes.remove_prefix(std::min(size + (has_footer ? 2 : 1) * header, bytes.size()));
    }
}

class Mp3Reader final : public SampleReader {
public:
    explicit Mp3Reader(std::string_view bytes) : file_{after_tags(bytes)} {}

    bool open() {
        // A block's data may lie in the 511 bytes before it (the bit reservoir), which at the lowest bit rates span
        // many blocks.
        constexpr long blocks_before_a_seek = 16;
        constexpr std::int64_t max_leading_bytes = 8192;
        mpg123_handle* handle = handle_.get();
        mpg123_param(handle, MPG123_ADD_FLAGS, MPG123_QUIET | MPG123_FORCE_FLOAT | MPG123_SKIP_ID3V2, 0);
        mpg123_param(handle, MPG123_PREFRAMES, blocks_before_a_seek, 0);
        mpg123_reader64(handle, on_read, on_seek, nullptr);
        long hertz = 0;
        int encoding = 0;
        if (mpg123_open_handle(handle, &file_) != MPG123_OK ||
            mpg123_getformat(handle, &hertz, &channels, &encoding) != MPG123_OK ||
            mpg123_framepos64(handle) > max_leading_bytes) {
            return false;
        }
        rate = static_cast<int>(hertz);
        // Files that were joined may have padding between them, and differ in their channels.
        mpg123_param(handle, MPG123_RESYNC_LIMIT, -1, 0);
        mpg123_format_none(handle);
        mpg123_format(handle, hertz, channels, MPG123_ENC_FLOAT_32);
        // An index comes after the first block's header and side information.
        const std::string_view start = file_.bytes.substr(0, 42);
        declared_frames = start.contains("Xing") || start.contains("Info") ? mpg123_length64(handle) : 0;
        return encoding == MPG123_ENC_FLOAT_32;
    }

    std::int64_t count_frames() override {
        return mpg123_scan(handle_.get()) == MPG123_OK ? mpg123_length64(handle_.get()) : 0;
    }

    bool seek(std::int64_t frame) override { return mpg123_seek64(handle_.get(), frame, SEEK_SET) >= 0; }

    std::size_t read(std::span<float> samples) override {
        const std::span room = std::as_writable_bytes(samples.first(samples.size() - samples.size() % channels));
        std::size_t filled = 0;
        for (int outcome = MPG123_NEW_FORMAT; outcome == MPG123_NEW_FORMAT && filled < room.size();) {
            std::size_t more = 0;
            outcome = mpg123_read(handle_.get(), &room[filled], room.size() - filled, &more);
            filled += more;
        }
        return filled / sizeof(float) / channels;
    }

private:
    static int on_read(void* user, void* into, std::size_t wanted, std::size_t* given) {
        *given = static_cast<MemoryFile*>(user)->read(into, wanted);
        return 0;
    }

    static std::int64_t on_seek(void* user, std::int64_t offset, int whence) {
        return static_cast<MemoryFile*>(user)->seek(offset, whence);
    }

    MemoryFile file_;
    std::unique_ptr<mpg123_handle, void (*)(mpg123_handle*)> handle_{mpg123_new(nullptr, nullptr), mpg123_delete};
};

} // namespace

bool starts_as_mp3(std::string_view bytes) {
    bytes = after_tags(bytes);
    return bytes.size() >= 2 && bytes[0] == '\xFF' && static_cast<unsigned char>(bytes[1]) >= 0xE0;
}

std::unique_ptr<SampleReader> open_mp3(std::string_view bytes) {
    auto reader = std::make_unique<Mp3Reader>(bytes);
    return reader->open() ? std::move(reader) : nullptr;
}

} // namespace cairn
