#include <cairn/core/hash.hpp>

#include <xxhash.h>

namespace cairn {

std::uint64_t hash_bytes(std::string_view bytes) {
    return XXH3_64bits(bytes.data(), bytes.size());
}

void Hasher::add_text(std::string_view text) {
    add(text.empty() ? 0 : hash_bytes(text));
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
