#pragma once

#include <cstdint>

namespace cairn {

/// A handle to an entity. The index is reused after the entity is destroyed, but with a new generation.
struct Entity {
    std::uint32_t index = 0;
    /// Zero for "no entity".
    std::uint32_t generation = 0;

    explicit operator bool() const { return generation != 0; }
    bool operator==(const Entity&) const = default;
};

} // namespace cairn
