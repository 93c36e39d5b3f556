#pragma once

#include <cstdint>

namespace cairn {

/// SplitMix64 (Steele, Lea and Flood, 2014). Its whole state is one word, so it is trivial to hash and to save.
struct Random {
    std::uint64_t state = 0;

    std::uint64_t next_bits() {
        state += 0x9E3779B97F4A7C15ULL;
        std::uint64_t bits = state;
        bits = (bits ^ (bits >> 30U)) * 0xBF58476D1CE4E5B9ULL;
        bits = (bits ^ (bits >> 27U)) * 0x94D049BB133111EBULL;
        return bits ^ (bits >> 31U);
    }

    /// Uniform in [0, 1).
    double next() { return static_cast<double>(next_bits() >> 11U) * 0x1p-53; }
};

} // namespace cairn
