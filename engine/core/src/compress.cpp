#include <cairn/core/compress.hpp>

#include <zstd.h>

namespace cairn {

std::string compress(std::string_view bytes, int level) {
    std::string frame;
    // With room for the worst case, it cannot fail.
    frame.resize_and_overwrite(ZSTD_compressBound(bytes.size()), [&](char* room, std::size_t size) {
        return ZSTD_compress(room, size, bytes.data(), bytes.size(), level);
    });
    return frame;
}

Result<std::string> decompress(std::string_view frame, std::size_t limit) {
    // The values that stand for "unknown" and "error" are past any limit.
    const unsigned long long promised = ZSTD_getFrameContentSize(frame.data(), frame.size());
    if (promised > limit) {
        return fail("its compressed data is damaged or too large");
    }
    std::string bytes;
    bytes.resize_and_overwrite(promised, [&](char* room, std::size_t size) {
        const std::size_t written = ZSTD_decompress(room, size, frame.data(), frame.size());
        return ZSTD_isError(written) != 0 ? 0 : written;
    });
    if (bytes.size() != promised) {
        return fail("its compressed data is damaged");
    }
    return bytes;
}

} // namespace cairn
