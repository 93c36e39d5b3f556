#pragma once

#include "grid/distance_search.hpp"

#include <memory>

namespace cairn::nav {

/// Single-agent path queries, which take account of walls, costs and obstacles but not of other agents.
class PathFinder {
public:
    /// `obstacles` is indexed by cell. Both arguments must outlive the path finder.
    PathFinder(Grid& grid, std::span<const Occupancy> obstacles) : grid_(grid), obstacles_(obstacles) {}

    /// The cells of a shortest path, or with `smooth` only its corners, joined at any angle. Empty if there is none.
    std::vector<Cell> find(Cell start, Cell goal, int size, bool smooth);

private:
    Grid& grid_;
    std::span<const Occupancy> obstacles_;
    /// Created by the first query, because its memory grows with the grid.
    std::unique_ptr<DistanceSearch> search_;
};

} // namespace cairn::nav
