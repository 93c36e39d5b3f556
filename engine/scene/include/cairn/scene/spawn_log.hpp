#pragma once

#include <cairn/schema/value.hpp>

namespace cairn {

/// A service of an online world, which notes the shared entities that ticks spawn. When those run again, the same
/// handles may go to other entities, and this says which is which.
struct SpawnLog {
    /// A whole number, a boolean or an entity.
    struct Detail {
        std::uint16_t hash = 0;
        /// What a difference counts. An entity or a small number likelier says whose a thing is than a larger number.
        std::uint8_t weight = 0;
    };

    /// Hashes of a description.
    struct Likeness {
        std::uint64_t exact = 0;
        /// Without vectors, rotations and fractions.
        std::uint64_t rough = 0;
        /// Of its keys and texts alone.
        std::uint64_t shape = 0;
        /// The first ones in it.
        std::array<Detail, 12> details{};
    };

    struct Spawn {
        Entity entity;
        std::uint64_t serial = 0;
        std::int64_t frame = 0;
        /// Of the whole spawn, and the entity's place in it.
        Likeness likeness;
        std::size_t node = 0;
    };

    static Likeness likeness_of(const Value& description);

    /// Set while a tick runs.
    std::optional<std::int64_t> frame;
    /// Oldest first.
    std::vector<Spawn> spawns;
};

} // namespace cairn
