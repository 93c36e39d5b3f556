#include "grid/path_finder.hpp"

#include <cmath>
#include <numbers>

namespace cairn::nav {
namespace {

/// Smoothing skips at most this many cells at a time, which bounds its cost.
constexpr std::size_t max_shortcut_cells = 256;

/// Whether an agent can step from `from` to `to`, which is the same cell or a neighbour. For a diagonal neighbour, both
/// straight routes round the corner must be open.
bool connects(const Grid& grid, Cell from, Cell to, int size) {
    const int dx = grid.x_of(to) - grid.x_of(from);
    const int dy = grid.y_of(to) - grid.y_of(from);
    const Direction along_x = dx == 0 ? stay : 1 - dx;
    const Direction along_y = dy == 0 ? stay : 2 - dy;
    const auto can_step = [&](Cell cell, Direction step) {
        return step == stay || (grid.exits(cell, size) >> step & 1U) != 0;
    };
    return can_step(from, along_x) && can_step(from, along_y) && can_step(grid.neighbour(from, along_x), along_y) &&
           can_step(grid.neighbour(from, along_y), along_x);
}

/// The cost of the straight line between two cells' centres, or infinity if an agent's body cannot follow it.
double line_cost(const Grid& grid, Cell from, Cell to, int size, std::span<const Occupancy> obstacles) {
    constexpr double half_width = 0.35;
    const double dx = grid.x_of(to) - grid.x_of(from);
    const double dy = grid.y_of(to) - grid.y_of(from);
    const double length = std::sqrt(dx * dx + dy * dy);
    const int samples = static_cast<int>(std::ceil(length * 4));
    double cost = 0;
    for (int sample = 0; sample < samples; ++sample) {
        const auto cell_at = [&](Direction corner) {
            const double fraction = (sample + 0.5) / samples;
            return grid.cell(static_cast<int>(grid.x_of(from) + 0.5 + dx * fraction + step_x[corner] * half_width),
                             static_cast<int>(grid.y_of(from) + 0.5 + dy * fraction + step_y[corner] * half_width));
        };
        for (Direction corner = 4; corner < stay; ++corner) {
            if (!connects(grid, cell_at(stay), cell_at(corner), size) ||
                grid.any_covered(cell_at(corner), size, [&](Cell cell) { return obstacles[cell] != vacant; })) {
                return std::numeric_limits<double>::infinity();
            }
        }
        cost += grid.cost(cell_at(stay));
    }
    return cost * length / samples;
}

} // namespace

std::vector<Cell> PathFinder::find(Cell start, Cell goal, int size, bool smooth) {
    grid_.prepare_size(size);
    if (search_ == nullptr) {
        search_ = std::make_unique<DistanceSearch>(grid_, obstacles_, std::span<const TrafficCosts>());
    }
    DistanceSearch& search = *search_;
    search.begin({.goal = goal, .start = start, .size = size});
    std::int64_t work = std::numeric_limits<std::int64_t>::max();
    search.resume(work);
    if (!search.has_reached(start)) {
        return {};
    }
    std::vector<Cell> cells{start};
    std::vector<double> costs{0};
    for (Direction heading = search.step_from(start); heading != stay; heading = search.step_from(cells.back())) {
        const double length = is_diagonal(heading) ? std::numbers::sqrt2 : 1;
        costs.push_back(costs.back() + length * grid_.step_cost(cells.back(), heading) / length_of(heading));
        cells.push_back(grid_.neighbour(cells.back(), heading));
    }
    if (!smooth) {
        return cells;
    }
    std::vector<Cell> corners{start};
    for (std::size_t from = 0, to = 1; to < cells.size(); from = to++) {
        while (to + 1 < cells.size() && to - from < max_shortcut_cells &&
               line_cost(grid_, cells[from], cells[to + 1], size, obstacles_) <= costs[to + 1] - costs[from] + 1e-6) {
            ++to;
        }
        corners.push_back(cells[to]);
    }
    return corners;
}

} // namespace cairn::nav
