#include <cairn/core/hash.hpp>

#include <xxhash.h>

namespace cairn {

void Hasher::add_text(std::string_view text) {
    add(text.empty() ? 0 : XXH3_64bits(text.data(), text.size()));
}

std::uint64_t Hasher::finish() {
    flush();
    return hash_;
}

void Hasher::flush() {
    hash_ = XXH3_64bits_withSeed(block_.data(), used_, hash_);
    used_ = 0;
}

} // namespace cairn
