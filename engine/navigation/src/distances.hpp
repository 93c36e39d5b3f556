#pragma once

#include <cairn/navigation/grid.hpp>
#include <cairn/schema/archive.hpp>

#include <limits>

namespace cairn::nav {

/// Distances to one goal, for some tiles of 8 by 8 cells. Only their differences have meaning.
class DistanceTable {
public:
    static constexpr std::uint16_t unknown = 0xFFFF;
    static constexpr int tile_side = 8;
    using Tile = std::array<std::uint16_t, tile_side * tile_side>;

    /// For any x and y.
    const std::uint16_t& at(int x, int y) const {
        const unsigned column = (x >> 3) - first_column_;
        const unsigned row = (y >> 3) - first_row_;
        return tiles_[column < columns_ && row < rows_ ? index_[row * columns_ + column] : 0][(y & 7) * 8 + (x & 7)];
    }

    /// Those of the eight neighbours, and then the cell's own.
    std::array<std::uint16_t, 9> around(int x, int y) const;

    std::size_t bytes() const { return tiles_.size() * sizeof(Tile) + index_.size() * sizeof(index_[0]); }

    void serialize(Archive& archive);

    /// The time and the grid's revision when its search began.
    std::int64_t made = 0;
    std::uint32_t revision = 0;
    /// It is of the whole grid, for all who go to its goal.
    bool is_shared = false;

private:
    friend class DistanceSearch;

    int first_column_ = 0;
    int first_row_ = 0;
    unsigned columns_ = 0;
    unsigned rows_ = 0;
    std::vector<std::uint32_t> index_;
    /// The first is all unknown, and stands for those that are left out.
    std::vector<Tile> tiles_;
};

// What is on a cell: nothing, a walker that stands still (its team plus one), or something that moves for no one.
using Presence = std::uint8_t;
inline constexpr Presence vacant = 0;
inline constexpr Presence immovable = 255;

/// By direction, what the ways of other walkers add to a step into a cell, in 64ths of the unit of distance.
using Tolls = std::array<std::uint16_t, 8>;

/// A search backwards from a goal, which can be stopped and resumed.
///
/// For one walker, A* finds a way, and then Dijkstra's search measures all the tiles along it, so that the walker knows
/// what to do when it is pushed aside.
class DistanceSearch {
public:
    static constexpr int unreached = std::numeric_limits<int>::max();
    /// The most that a table for one walker holds, which bounds a crowd's memory.
    static constexpr std::size_t corridor_tiles = 128;

    enum class Extent { way, corridor, everywhere };

    struct Query {
        Cell goal = no_cell;
        Cell start = no_cell;
        int size = 1;
        Extent extent = Extent::way;
        /// Friends make way, so they add little to a distance. Others add so much that any way round is better.
        Presence friends = vacant;
        int friend_toll = straight_length;
        /// Multiplies A*'s estimate, in sixteenths. More than 16 is quicker, and may miss the shortest way.
        int greed = 16;
        /// False promises that only friends stand anywhere, which saves looking.
        bool has_barriers = true;
    };

    /// Both are by cell, and `tolls` may be empty.
    DistanceSearch(const Grid& grid, std::span<const Presence> presence, std::span<const Tolls> tolls);

    void begin(const Query& query);
    const Query& query() const { return query_; }
    /// Takes one from `work` for each cell, until that runs out. True once it has finished.
    bool resume(std::int64_t& work);

    bool has_reached(Cell cell) const { return label(cell) != unreached; }
    /// The first step from a cell that was reached. At the goal, `stay`.
    Direction step_from(Cell cell) const { return steps_[cell]; }

    /// For a search of a corridor or of everywhere that has reached its start.
    DistanceTable table(std::int64_t& work) const;

    /// For one that is under way. It is read into one that has never begun.
    void serialize(Archive& archive);

private:
    /// More than one step can add to a cell's bound.
    static constexpr unsigned ring_size = 1U << 15U;

    struct Entry {
        Cell cell;
        int next;
    };

    int label(Cell cell) const { return labels_[cell + margin_]; }
    int& label(Cell cell) { return labels_[cell + margin_]; }
    int distance_of(Cell cell) const { return label(cell) < 0 ? ~label(cell) : label(cell); }
    void restart(Cell source, int greed);
    bool is_barred(Cell cell, Direction step) const;
    void open(Cell cell, int distance, Direction step);
    void expand(Cell cell);
    void confine_to_corridor();
    bool lists_are_sound() const;
    int tile_of(Cell cell) const { return grid_.cell(grid_.x_of(cell), grid_.y_of(cell) / 8) / 8; }

    const Grid& grid_;
    std::span<const Presence> presence_;
    std::span<const Tolls> tolls_;
    Query query_;
    /// Zero for Dijkstra's search.
    int greed_ = 0;
    /// By cell, with a margin at each end: its distance so far, and the complement of that once it is settled.
    int margin_;
    std::vector<int> labels_;
    std::vector<Direction> steps_;
    /// All that were opened, which is also what must be cleared for the next search.
    std::vector<Entry> entries_;
    /// The open entries, as a list for each bound on the whole way's length, less its lowest `coarseness_` bits.
    std::vector<int> ring_;
    int coarseness_ = 0;
    int bound_ = 0;
    int waiting_ = 0;
    /// The first cell of each tile that the search is confined to, if it is, and a flag for each by `tile_of`.
    std::vector<Cell> corridor_;
    std::vector<std::uint8_t> in_corridor_;
};

} // namespace cairn::nav
