#pragma once

#include <cairn/core/error.hpp>

namespace cairn {

/// One Zstandard frame. `level` runs from 1, the quickest, to 19.
std::string compress(std::string_view bytes, int level);

/// For untrusted bytes. Fails if the result would be more than `limit` bytes.
Result<std::string> decompress(std::string_view frame, std::size_t limit);

} // namespace cairn
