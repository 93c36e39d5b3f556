#pragma once

#include "planners/move_policy.hpp"

#include <cairn/navigation/solve.hpp>

namespace cairn::nav {

/// Traffic flow optimisation, after Chen and others (2024). Each agent in turn takes the path that is cheapest given
/// the other agents' paths, so that aisles and doorways come to be used in one direction. Only `cairn paths` uses this;
/// games use `TrafficMap`.
class TrafficFlow final : public MovePolicy {
public:
    struct Weights {
        /// Added to a step's base cost of 100 for each agent that takes it in the opposite direction: in the open, and
        /// in a corridor.
        int oncoming = 0;
        int oncoming_in_corridor = 0;
        /// Added for each agent that enters the same cell.
        int crowding = 0;
    };

    TrafficFlow(const Grid& grid, std::span<const Task> tasks, Weights weights);

    /// Must be called for every agent before `detours` is used. Further passes make the lanes converge.
    void reroute(int agent);

    Detours detours(int agent, Cell cell) const override;

private:
    int cost_of(Cell from, Direction step) const;
    void compute_distances(Cell goal);
    void count_path(int agent, int change);

    const Grid& grid_;
    std::span<const Task> tasks_;
    Weights weights_;
    /// For each agent and cell: the cheapest directions in the low four bits, and all directions that lead nearer to
    /// the goal in the high four.
    std::vector<std::vector<std::uint8_t>> directions_;
    /// For each cell and direction, the cost that traffic adds to the step.
    std::vector<std::array<int, 4>> traffic_costs_;
    // Scratch buffers, reused between searches.
    std::vector<int> distances_;
    std::vector<std::vector<Cell>> buckets_;
};

} // namespace cairn::nav
