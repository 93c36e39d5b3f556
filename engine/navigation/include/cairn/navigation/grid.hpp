#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstdlib>
#include <span>
#include <vector>

/// Grids and multi-agent path planners. They work in cells and steps, and do not depend on the world.
namespace cairn::nav {

/// `y * Grid::stride() + x`.
using Cell = std::int32_t;
inline constexpr Cell no_cell = -1;

/// Four straight directions, then four diagonal ones, then `stay`.
using Direction = std::uint8_t;
inline constexpr Direction stay = 8;
inline constexpr std::array<int, 9> step_x{1, 0, -1, 0, 1, -1, -1, 1, 0};
inline constexpr std::array<int, 9> step_y{0, 1, 0, -1, 1, 1, -1, -1, 0};

constexpr bool is_diagonal(Direction direction) {
    return (direction & 4U) != 0;
}

/// `direction` must not be `stay`.
constexpr Direction opposite(Direction direction) {
    return direction ^ 2U;
}

/// Whether two directions are more than a right angle apart.
constexpr bool opposed(Direction first, Direction second) {
    return step_x[first] * step_x[second] + step_y[first] * step_y[second] < 0;
}

// Distances are integers, in tenths of a cell.
inline constexpr int straight_length = 10;
inline constexpr int diagonal_length = 14;

constexpr int length_of(Direction direction) {
    return is_diagonal(direction) ? diagonal_length : straight_length;
}

/// A grid of walls and walkable cells, each with a cost.
///
/// An agent of size n covers n by n cells. Its position is the covered cell with the lowest x and y.
class Grid {
public:
    static constexpr int max_side = 2048;
    static constexpr int max_agent_size = 8;
    static constexpr int max_cost = 99;

    /// `costs` has a byte for each cell, row by row: zero for a wall. `ledges` is empty or has the same shape: a bit
    /// for each straight direction in which the cell cannot be left, set on both sides of a ledge.
    Grid(int width, int height, std::span<const std::uint8_t> costs, bool diagonals,
         std::span<const std::uint8_t> ledges = {});

    int width() const { return width_; }
    int height() const { return height_; }
    bool diagonals() const { return diagonals_; }
    /// A power of two, and at least 8.
    int stride() const { return 1 << shift_; }
    /// One more than the highest `Cell`.
    int cell_count() const { return height_ << shift_; }

    bool contains(int x, int y) const { return x >= 0 && y >= 0 && x < width_ && y < height_; }
    Cell cell(int x, int y) const { return (y << shift_) + x; }
    int x_of(Cell cell) const { return cell & (stride() - 1); }
    int y_of(Cell cell) const { return cell >> shift_; }
    Cell neighbour(Cell cell, Direction direction) const { return cell + offsets_[direction]; }

    /// Also safe to call for an off-grid neighbour of an edge cell, where the result is meaningless.
    int cost(Cell cell) const { return costs_[cell + margin_]; }
    unsigned ledges(Cell cell) const { return ledges_[cell]; }
    void set_cost(Cell cell, int cost);
    /// The step's length times the mean cost of its two cells, so it is the same in both directions.
    int step_cost(Cell from, Direction direction) const {
        return length_of(direction) / 2 * (cost(from) + cost(neighbour(from, direction)));
    }
    /// The distance if there were no walls and every cost were 1.
    int estimate(Cell from, Cell to) const {
        const int dx = std::abs(x_of(from) - x_of(to));
        const int dy = std::abs(y_of(from) - y_of(to));
        const int saved = diagonals_ ? 2 * straight_length - diagonal_length : 0;
        return straight_length * (dx + dy) - saved * std::min(dx, dy);
    }

    /// Whether an agent on the cell is on the grid, and covers no wall or ledge.
    bool fits(Cell cell, int size) const;
    /// The nearest cell to (x, y), at most `reach` cells away on each axis, on which an agent fits. Else `no_cell`.
    Cell nearest_walkable(int x, int y, int size, int reach) const;
    /// Must be called before `exits` is used with any size other than 1.
    void prepare_size(int size);
    /// A bit for each direction in which an agent may step. No step cuts a corner. Walls have exits too, so that an
    /// agent can leave a cell that was blocked under it.
    unsigned exits(Cell cell, int size = 1) const { return exits_[size - 1][cell]; }
    /// Whether at most two of the four straight steps lead out of the cell.
    bool is_corridor(Cell cell) const { return std::popcount(exits(cell) & 15U) <= 2; }

    /// Calls `visit` with each cell that an agent covers.
    template <class Visit>
    void for_each_covered(Cell cell, int size, Visit visit) const {
        for (int y = 0; y < size; ++y) {
            for (int x = 0; x < size; ++x) {
                visit(cell + (y << shift_) + x);
            }
        }
    }

    /// Whether `test` holds for any cell that an agent covers.
    template <class Test>
    bool any_covered(Cell cell, int size, Test test) const {
        if (size == 1) {
            return test(cell);
        }
        bool found = false;
        for_each_covered(cell, size, [&](Cell covered) { found = found || test(covered); });
        return found;
    }

private:
    bool can_step(int x, int y, Direction straight) const;
    std::uint8_t find_exits(int x, int y, int size) const;
    void update_exits(int size, int low_x, int low_y, int high_x, int high_y);

    int width_;
    int height_;
    int shift_;
    /// The number of padding cells at each end of `costs_`.
    int margin_;
    bool diagonals_;
    std::array<int, 9> offsets_{};
    std::vector<std::uint8_t> costs_;
    std::vector<std::uint8_t> ledges_;
    std::array<std::vector<std::uint8_t>, max_agent_size> exits_;
};

} // namespace cairn::nav
