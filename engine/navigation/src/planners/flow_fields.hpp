#pragma once

#include "planners/move_policy.hpp"

#include <cairn/navigation/solve.hpp>

namespace cairn::nav {

/// A flow field for each task: the directions to its goal from every cell, in one bit a cell.
///
/// With straight steps of equal cost, neighbouring cells' distances differ by exactly one, so the distance modulo four
/// shows which is nearer. Only the high bit of that is stored, because the low bit is the cell's colour on a
/// chessboard.
class FlowFields final : public MovePolicy {
public:
    static constexpr int unreachable = -1;

    FlowFields(const Grid& grid, std::span<const Task> tasks, JobPool& jobs);

    static std::size_t bytes_per_field(const Grid& grid);

    /// The number of steps from the agent's start to its goal, or `unreachable`.
    int distance(int agent) const { return distances_[agent]; }

    /// A bit for each straight direction that leads nearer to the goal.
    unsigned nearer(int agent, Cell cell) const {
        const std::uint8_t* bits = &bits_[agent * bytes_per_field_];
        const auto bit = [&](Cell at) -> unsigned { return bits[(at + grid_.stride()) >> 3] >> (at & 7) & 1U; };
        const unsigned around =
            bit(cell + 1) | bit(cell + grid_.stride()) << 1U | bit(cell - 1) << 2U | bit(cell - grid_.stride()) << 3U;
        const bool set_is_nearer = bit(cell) == ((cell ^ grid_.y_of(cell)) & 1U);
        return (set_is_nearer ? around : ~around) & grid_.exits(cell) & 15U;
    }

    Detours detours(int agent, Cell cell) const override;

private:
    const Grid& grid_;
    std::size_t bytes_per_field_;
    /// Each field has a row of padding before and after it.
    std::vector<std::uint8_t> bits_;
    std::vector<int> distances_;
};

} // namespace cairn::nav
