#pragma once

#include "guide.hpp"

#include <cairn/navigation/solve.hpp>

namespace cairn::nav {

/// Ways that keep out of oncoming traffic, after Chen and others (2024). Each walker in turn takes the way that is
/// cheapest given those of the others, so that aisles and doors come to be used in one direction.
class Traffic final : public Guide {
public:
    struct Weights {
        /// Added to a step's cost of 100 for each walker that takes it the other way: in the open, and in a corridor.
        int oncoming = 0;
        int oncoming_in_corridor = 0;
        /// And for each that enters the same cell.
        int crowding = 0;
    };

    Traffic(const Grid& grid, std::span<const Journey> journeys, Weights weights);

    /// Every walker needs one before `detours` is asked, and more settle the lanes.
    void reroute(int walker);

    Detours detours(int walker, Cell cell) const override;

private:
    int cost_of(Cell from, Direction step) const;
    void measure_from(Cell goal);
    void count_way(int walker, int change);

    const Grid& grid_;
    std::span<const Journey> journeys_;
    Weights weights_;
    /// For each walker and cell, the cheapest directions in the low four bits and all that lead nearer in the high.
    std::vector<std::vector<std::uint8_t>> signs_;
    /// By cell and direction, the cost that traffic adds to the step.
    std::vector<std::array<int, 4>> tolls_;
    // Kept between searches only for their memory.
    std::vector<int> distances_;
    std::vector<std::vector<Cell>> buckets_;
};

} // namespace cairn::nav
