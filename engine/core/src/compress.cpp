#include <cairn/core/compress.hpp>

#include <zstd.h>

namespace cairn {

std::string compress(std::string_view bytes, int level) {
    std::string frame;
    // The buffer is large enough for the worst case, so compression cannot fail.
    frame.resize_and_overwrite(ZSTD_compressBound(bytes.size()), [&](char* buffer, std::size_t size) {
        return ZSTD_compress(buffer, size, bytes.data(), bytes.size(), level);
    });
    return frame;
}

Result<std::string> decompress(std::string_view frame, std::size_t limit) {
    // The values that mean "unknown" and "error" are larger than any limit.
    const unsigned long long declared_size = ZSTD_getFrameContentSize(frame.data(), frame.size());
    if (declared_size > limit) {
        return fail("its compressed data is damaged or too large");
    }
    std::string bytes;
    bytes.resize_and_overwrite(declared_size, [&](char* buffer, std::size_t size) {
        const std::size_t written = ZSTD_decompress(buffer, size, frame.data(), frame.size());
        return ZSTD_isError(written) != 0 ? 0 : written;
    });
    if (bytes.size() != declared_size) {
        return fail("its compressed data is damaged");
    }
    return bytes;
}

} // namespace cairn
