#pragma once

#include <cstdint>

namespace cairn {

/// Shared things are the game's state. Local ones belong to this machine, and are outside saves, snapshots and the
/// state hash. The two are numbered apart, so that no local thing can change the handle of a shared one.
enum class Side : std::uint8_t { shared, local };

/// A handle to an entity. The index is reused after the entity is destroyed, but with a new generation.
struct Entity {
    /// Counts up from 0 for shared entities, and down from -1 for local ones.
    std::int32_t index = 0;
    /// Zero for "no entity".
    std::uint32_t generation = 0;

    bool is_local() const { return index < 0; }
    Side side() const { return is_local() ? Side::local : Side::shared; }

    explicit operator bool() const { return generation != 0; }
    bool operator==(const Entity&) const = default;
};

} // namespace cairn
