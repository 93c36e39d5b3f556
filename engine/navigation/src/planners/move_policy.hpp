#pragma once

#include <cairn/navigation/grid.hpp>

namespace cairn::nav {

inline constexpr int no_agent = -1;

/// For each direction and for `stay`, how much longer an agent's path becomes if it takes that step next. A step along
/// a shortest path has zero, so `stay` has zero only at the goal.
using Detours = std::array<std::uint16_t, 9>;
/// The detour of a step that cannot be taken.
inline constexpr std::uint16_t impassable = 0xFFFF;

/// How an agent responds when another needs its cell.
enum class Yield {
    never,
    /// It takes only the step that it would have taken anyway.
    onward,
    /// It takes any step that frees the cell.
    anywhere,
};

/// Gives the planners each agent's preferences. A game's crowd and a benchmark instance implement it differently.
class MovePolicy {
public:
    virtual ~MovePolicy() = default;

    /// `cell` may be any cell, not only the agent's current one.
    virtual Detours detours(int agent, Cell cell) const = 0;
    virtual Yield yields(int /*agent*/, int /*to*/) const { return Yield::anywhere; }
};

} // namespace cairn::nav
