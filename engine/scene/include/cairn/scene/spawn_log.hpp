#pragma once

#include <cairn/schema/value.hpp>

namespace cairn {

/// A service of an online world, which notes the shared entities that ticks spawn. When those run again, the same
/// handles may go to other entities, and this says which is which.
struct SpawnLog {
    /// Hashes of a spawn's description: of all of it; without places and fractions; and without any number or entity.
    using Likeness = std::array<std::uint64_t, 3>;

    struct Spawn {
        Entity entity;
        std::uint64_t serial = 0;
        std::int64_t frame = 0;
        Likeness likeness{};
    };

    static Likeness likeness_of(const Value& description);

    /// Set while a tick runs.
    std::optional<std::int64_t> frame;
    /// Oldest first.
    std::vector<Spawn> spawns;
};

} // namespace cairn
