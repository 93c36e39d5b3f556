#pragma once

#include <cstdint>

namespace cairn {

/// A handle to an entity. Its index is used again after it is destroyed; its generation is not.
struct Entity {
    std::uint32_t index = 0;
    /// Zero for "no entity".
    std::uint32_t generation = 0;

    explicit operator bool() const { return generation != 0; }
    bool operator==(const Entity&) const = default;
};

} // namespace cairn
