#pragma once

#include <cairn/navigation/grid.hpp>

namespace cairn::nav {

inline constexpr int nobody = -1;

/// For each direction and for `stay`, how much longer a walker's journey gets if it does that next. Zero is on a
/// shortest way, so staying is zero only at the goal.
using Detours = std::array<std::uint16_t, 9>;
/// The detour of a step that cannot be taken.
inline constexpr std::uint16_t closed = 0xFFFF;

/// What a walker does for another that wants its place.
enum class Yield {
    never,
    /// It takes the step that it would have taken anyway, or none.
    onward,
    anywhere,
};

/// What the planners need to know of the walkers. A game's crowd and a benchmark's instance each answer in their way.
class Guide {
public:
    virtual ~Guide() = default;

    /// For any cell, not only the one that the walker is on.
    virtual Detours detours(int walker, Cell cell) const = 0;
    virtual Yield yields(int /*walker*/, int /*to*/) const { return Yield::anywhere; }
};

} // namespace cairn::nav
