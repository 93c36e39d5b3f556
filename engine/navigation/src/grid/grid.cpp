#include <cairn/navigation/grid.hpp>

#include <algorithm>
#include <bit>
#include <limits>
#include <utility>

namespace cairn::nav {

Grid::Grid(int width, int height, std::span<const std::uint8_t> costs, bool diagonals,
           std::span<const std::uint8_t> ledges)
    : width_(width), height_(height), shift_(std::bit_width(static_cast<unsigned>(std::max(width, 8) - 1))),
      margin_(stride() + 1), diagonals_(diagonals), costs_(cell_count() + 2 * margin_), ledges_(cell_count()) {
    for (Direction direction = 0; direction < stay; ++direction) {
        offsets_[direction] = step_y[direction] * stride() + step_x[direction];
    }
    for (int y = 0; y < height; ++y) {
        std::copy_n(&costs[y * width], width, &costs_[cell(0, y) + margin_]);
        if (!ledges.empty()) {
            std::copy_n(&ledges[y * width], width, &ledges_[cell(0, y)]);
        }
    }
    prepare_size(1);
}

void Grid::set_cost(Cell cell, int cost) {
    const bool was_open = std::exchange(costs_[cell + margin_], cost) != 0;
    if (was_open == (cost != 0)) {
        return;
    }
    for (int size = 1; size <= max_agent_size; ++size) {
        if (!exits_[size - 1].empty()) {
            update_exits(size, x_of(cell) - size, y_of(cell) - size, x_of(cell) + 1, y_of(cell) + 1);
        }
    }
}

bool Grid::fits(Cell cell, int size) const {
    const int last_x = x_of(cell) + size - 1;
    const int last_y = y_of(cell) + size - 1;
    return contains(last_x, last_y) && !any_covered(cell, size, [&](Cell covered) {
               const unsigned inwards = (x_of(covered) < last_x ? 1U : 0U) | (y_of(covered) < last_y ? 2U : 0U);
               return cost(covered) == 0 || (ledges_[covered] & inwards) != 0;
           });
}

Cell Grid::nearest_walkable(int x, int y, int size, int reach) const {
    Cell nearest = no_cell;
    int nearest_squared = std::numeric_limits<int>::max();
    for (int ring = 0; ring <= reach && ring * ring < nearest_squared; ++ring) {
        for (int dy = -ring; dy <= ring; ++dy) {
            for (int dx = -ring; dx <= ring; dx += std::abs(dy) == ring ? 1 : 2 * ring) {
                const int squared = dx * dx + dy * dy;
                if (squared < nearest_squared && contains(x + dx, y + dy) && fits(cell(x + dx, y + dy), size)) {
                    nearest = cell(x + dx, y + dy);
                    nearest_squared = squared;
                }
            }
        }
    }
    return nearest;
}

void Grid::prepare_size(int size) {
    if (exits_[size - 1].empty()) {
        exits_[size - 1].resize(cell_count());
        update_exits(size, 0, 0, width_, height_);
    }
}

bool Grid::can_step(int x, int y, Direction straight) const {
    return contains(x + step_x[straight], y + step_y[straight]) && cost(neighbour(cell(x, y), straight)) != 0 &&
           (ledges_[cell(x, y)] >> straight & 1U) == 0;
}

std::uint8_t Grid::find_exits(int x, int y, int size) const {
    unsigned found = 0;
    if (size > 1) {
        if (contains(x + size - 1, y + size - 1)) {
            found = 0xFF;
            for_each_covered(cell(x, y), size, [&](Cell covered) { found &= exits(covered); });
        }
        for (Direction direction = 0; direction < stay; ++direction) {
            if ((found >> direction & 1U) != 0 && !fits(neighbour(cell(x, y), direction), size)) {
                found ^= 1U << direction;
            }
        }
        return found;
    }
    for (Direction first = 0; first < 4; ++first) {
        if (!can_step(x, y, first)) {
            continue;
        }
        found |= 1U << first;
        // A diagonal step needs both straight routes round its corner to be open.
        const Direction second = (first + 1) % 4;
        if (diagonals_ && can_step(x, y, second) && can_step(x + step_x[first], y + step_y[first], second) &&
            can_step(x + step_x[second], y + step_y[second], first)) {
            found |= 16U << first;
        }
    }
    return found;
}

void Grid::update_exits(int size, int low_x, int low_y, int high_x, int high_y) {
    for (int y = std::max(low_y, 0); y <= std::min(high_y, height_ - 1); ++y) {
        for (int x = std::max(low_x, 0); x <= std::min(high_x, width_ - 1); ++x) {
            exits_[size - 1][cell(x, y)] = find_exits(x, y, size);
        }
    }
}

} // namespace cairn::nav
