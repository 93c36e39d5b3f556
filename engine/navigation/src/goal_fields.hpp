#pragma once

#include "guide.hpp"

#include <cairn/navigation/solve.hpp>

namespace cairn::nav {

/// The way to each journey's goal from every cell, in one bit a cell.
///
/// With straight steps of equal cost, neighbours' distances differ by exactly one. So the distance modulo four tells
/// which is nearer, and its low bit is the cell's colour on a chessboard.
class GoalFields final : public Guide {
public:
    static constexpr int cut_off = -1;

    GoalFields(const Grid& grid, std::span<const Journey> journeys, JobPool& jobs);

    static std::size_t bytes_for_each(const Grid& grid);

    /// In steps from its start, or `cut_off`.
    int distance(int walker) const { return distances_[walker]; }

    /// A bit for each straight direction that leads nearer to the goal.
    unsigned nearer(int walker, Cell cell) const {
        const std::uint8_t* bits = &bits_[walker * bytes_each_];
        const auto bit = [&](Cell at) -> unsigned { return bits[(at + grid_.stride()) >> 3] >> (at & 7) & 1U; };
        const unsigned around =
            bit(cell + 1) | bit(cell + grid_.stride()) << 1U | bit(cell - 1) << 2U | bit(cell - grid_.stride()) << 3U;
        const bool set_is_nearer = bit(cell) == ((cell ^ grid_.y_of(cell)) & 1U);
        return (set_is_nearer ? around : ~around) & grid_.links(cell) & 15U;
    }

    Detours detours(int walker, Cell cell) const override;

private:
    const Grid& grid_;
    std::size_t bytes_each_;
    /// Each field has a spare row before and after it.
    std::vector<std::uint8_t> bits_;
    std::vector<int> distances_;
};

} // namespace cairn::nav
