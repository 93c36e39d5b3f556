#include "crowd.hpp"

#include <cmath>
#include <numbers>

namespace cairn::nav {
namespace {

/// A route's corner is pulled straight to at most this many cells on, which bounds the cost of smoothing.
constexpr std::size_t longest_pull = 256;

/// Whether `to`, which touches `from` or is it, can be stepped to by both ways round any corner.
bool connects(const Grid& grid, Cell from, Cell to, int size) {
    const int across = grid.x_of(to) - grid.x_of(from);
    const int down = grid.y_of(to) - grid.y_of(from);
    const Direction sideways = across == 0 ? stay : 1 - across;
    const Direction upright = down == 0 ? stay : 2 - down;
    const auto leads = [&](Cell cell, Direction step) {
        return step == stay || (grid.links(cell, size) >> step & 1U) != 0;
    };
    return leads(from, sideways) && leads(from, upright) && leads(grid.beside(from, sideways), upright) &&
           leads(grid.beside(from, upright), sideways);
}

/// The cost of the straight line between two cells' centres, or infinity if a body could not walk it.
double line_cost(const Grid& grid, Cell from, Cell to, int size, std::span<const Presence> obstacles) {
    constexpr double half_width = 0.35;
    const double across = grid.x_of(to) - grid.x_of(from);
    const double down = grid.y_of(to) - grid.y_of(from);
    const double length = std::sqrt(across * across + down * down);
    const int samples = static_cast<int>(std::ceil(length * 4));
    double cost = 0;
    for (int sample = 0; sample < samples; ++sample) {
        const auto cell_at = [&](Direction corner) {
            const double part = (sample + 0.5) / samples;
            return grid.cell(static_cast<int>(grid.x_of(from) + 0.5 + across * part + step_x[corner] * half_width),
                             static_cast<int>(grid.y_of(from) + 0.5 + down * part + step_y[corner] * half_width));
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

std::vector<Cell> Crowd::route(Cell start, Cell goal, int size, bool smooth) {
    grid_.prepare(size);
    if (route_search_ == nullptr) {
        route_search_ = std::make_unique<DistanceSearch>(grid_, obstacle_presence_, std::span<const Tolls>());
    }
    DistanceSearch& search = *route_search_;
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
        cells.push_back(grid_.beside(cells.back(), heading));
    }
    if (!smooth) {
        return cells;
    }
    std::vector<Cell> corners{start};
    for (std::size_t from = 0, to = 1; to < cells.size(); from = to++) {
        while (to + 1 < cells.size() && to - from < longest_pull &&
               line_cost(grid_, cells[from], cells[to + 1], size, obstacle_presence_) <=
                   costs[to + 1] - costs[from] + 1e-6) {
            ++to;
        }
        corners.push_back(cells[to]);
    }
    return corners;
}

} // namespace cairn::nav
