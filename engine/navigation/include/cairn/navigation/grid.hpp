#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <span>
#include <vector>

/// The planners. They know of cells and steps, and nothing of worlds or metres.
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

/// Not for `stay`.
constexpr Direction opposite(Direction direction) {
    return direction ^ 2U;
}

/// Whether two directions are more than a right angle apart.
constexpr bool opposed(Direction first, Direction second) {
    return step_x[first] * step_x[second] + step_y[first] * step_y[second] < 0;
}

// Distances are whole numbers, in tenths of a cell.
inline constexpr int straight_length = 10;
inline constexpr int diagonal_length = 14;

constexpr int length_of(Direction direction) {
    return is_diagonal(direction) ? diagonal_length : straight_length;
}

/// Where one can walk, and at what cost.
///
/// A walker of size n covers n by n cells, and is said to be on the one with the lowest x and y.
class Grid {
public:
    static constexpr int longest_side = 2048;
    static constexpr int largest_walker = 8;
    static constexpr int highest_cost = 99;

    /// `costs` has a byte for each cell, row by row: zero for a wall. `cuts` is empty or has the same shape: a bit for
    /// each straight direction in which the cell cannot be left, set on both sides of a ledge.
    Grid(int width, int height, std::span<const std::uint8_t> costs, bool diagonals,
         std::span<const std::uint8_t> cuts = {});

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
    Cell beside(Cell cell, Direction direction) const { return cell + offsets_[direction]; }

    /// Also for what is beside a cell at the edge, though that means nothing.
    int cost(Cell cell) const { return costs_[cell + margin_]; }
    unsigned cuts(Cell cell) const { return cuts_[cell]; }
    void set_cost(Cell cell, int cost);
    /// The same either way: the step's length times the mean cost of its two cells.
    int step_cost(Cell from, Direction direction) const {
        return length_of(direction) / 2 * (cost(from) + cost(beside(from, direction)));
    }
    /// The distance if there were no walls and every cost were 1.
    int estimate(Cell from, Cell to) const {
        const int across = std::abs(x_of(from) - x_of(to));
        const int down = std::abs(y_of(from) - y_of(to));
        const int saved = diagonals_ ? 2 * straight_length - diagonal_length : 0;
        return straight_length * (across + down) - saved * std::min(across, down);
    }

    bool fits(Cell cell, int size) const;
    /// Must come before `links` for any size but 1.
    void prepare(int size);
    /// A bit for each direction in which a walker may step. None cuts a corner. They lead out of walls too, for one
    /// that was built on.
    unsigned links(Cell cell, int size = 1) const { return links_[size - 1][cell]; }

    /// Calls `visit` with each cell that a walker covers.
    template <class Visit>
    void cover(Cell cell, int size, Visit visit) const {
        for (int y = 0; y < size; ++y) {
            for (int x = 0; x < size; ++x) {
                visit(cell + (y << shift_) + x);
            }
        }
    }

    /// Whether `test` holds for any cell that a walker covers.
    template <class Test>
    bool any_covered(Cell cell, int size, Test test) const {
        if (size == 1) {
            return test(cell);
        }
        bool found = false;
        cover(cell, size, [&](Cell covered) { found = found || test(covered); });
        return found;
    }

private:
    bool leads(int x, int y, Direction straight) const;
    std::uint8_t find_links(int x, int y, int size) const;
    void relink(int size, int low_x, int low_y, int high_x, int high_y);

    int width_;
    int height_;
    int shift_;
    /// Unused cells before and after those of `costs_`.
    int margin_;
    bool diagonals_;
    std::array<int, 9> offsets_{};
    std::vector<std::uint8_t> costs_;
    std::vector<std::uint8_t> cuts_;
    std::array<std::vector<std::uint8_t>, largest_walker> links_;
};

} // namespace cairn::nav
