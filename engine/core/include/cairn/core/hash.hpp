#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>
#include <type_traits>

namespace cairn {

/// XXH3.
std::uint64_t hash_bytes(std::string_view bytes);

/// A running 64-bit hash (XXH3, chained over blocks) of many small values.
class Hasher {
public:
    /// `T` must have no padding.
    template <class T>
        requires std::is_trivially_copyable_v<T> && (sizeof(T) <= 256)
    void add(const T& value) {
        if (used_ + sizeof(T) > block_.size()) {
            flush();
        }
        std::memcpy(&block_[used_], &value, sizeof(T));
        used_ += sizeof(T);
    }

    void add_text(std::string_view text);
    std::uint64_t finish();

private:
    void flush();

    std::array<std::byte, 4096> block_;
    std::size_t used_ = 0;
    std::uint64_t hash_ = 0;
};

} // namespace cairn
