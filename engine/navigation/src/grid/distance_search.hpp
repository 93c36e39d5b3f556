#pragma once

#include "grid/distance_field.hpp"

#include <limits>

namespace cairn::nav {

// What blocks a cell: nothing (`vacant`), a standing agent (its team plus one), or something that never gives way
// (`immovable`).
using Occupancy = std::uint8_t;
inline constexpr Occupancy vacant = 0;
inline constexpr Occupancy immovable = 255;

/// For each direction, the cost that other agents' paths add to a step into a cell, in 64ths of the unit of distance.
using TrafficCosts = std::array<std::uint16_t, 8>;

/// A search backwards from a goal, which can be paused and resumed.
///
/// For a single agent, A* finds a path, and then Dijkstra's search measures all the tiles along it (the path corridor),
/// so that the agent still has distances when it is pushed aside.
class DistanceSearch {
public:
    static constexpr int unreached = std::numeric_limits<int>::max();
    /// The most tiles in a single agent's field. This bounds a crowd's memory.
    static constexpr std::size_t max_corridor_tiles = 128;

    enum class Extent { path, path_corridor, whole_grid };

    struct Query {
        Cell goal = no_cell;
        Cell start = no_cell;
        int size = 1;
        Extent extent = Extent::path;
        /// The agent's team. Teammates give way, so each adds only `teammate_cost` to a distance. Other occupants add
        /// so much that any detour is cheaper.
        Occupancy team = vacant;
        int teammate_cost = straight_length;
        /// The weight of A*'s heuristic, in sixteenths. More than 16 is quicker, but may miss the shortest path.
        int heuristic_weight = 16;
        /// False means that only teammates occupy cells, so the search skips the test for barriers.
        bool has_barriers = true;
    };

    struct Entry {
        Cell cell;
        int next;
    };

    /// The members of a search in progress.
    struct Snapshot {
        Query query;
        int heuristic_weight = 0;
        int bucket_shift = 0;
        int bound = 0;
        int open_count = 0;
        std::vector<Entry> entries;
        /// Of each entry's cell.
        std::vector<int> labels;
        std::vector<Direction> steps;
        /// Each bucket that is not empty, with its first entry.
        std::vector<std::array<int, 2>> buckets;
        std::vector<Cell> corridor;

        void serialize(Archive& archive);
        /// Whether `rewind` can take it. `is_consistent` checks the rest.
        bool is_valid(const Grid& grid) const;
    };

    /// Both spans are indexed by cell. `traffic` may be empty.
    DistanceSearch(const Grid& grid, std::span<const Occupancy> occupancy, std::span<const TrafficCosts> traffic);

    void begin(const Query& query);
    const Query& query() const { return query_; }
    /// Subtracts one from `work` for each cell expanded, and pauses when none is left. Returns true once the search has
    /// finished.
    bool resume(std::int64_t& work);

    bool has_reached(Cell cell) const { return label(cell) != unreached; }
    /// The first step towards the goal from a cell that was reached, or `stay` at the goal.
    Direction step_from(Cell cell) const { return steps_[cell]; }

    /// The search must have reached its start, and its extent must not be `path`.
    DistanceField make_field(std::int64_t& work) const;

    /// Only for a search in progress.
    Snapshot snapshot() const;
    void rewind(const Snapshot& target);
    /// Checks a search that was rewound to a snapshot from a save.
    bool is_consistent() const;

private:
    /// Larger than the most that one step can add to a cell's bound.
    static constexpr unsigned bucket_count = 1U << 15U;

    int label(Cell cell) const { return labels_[cell + margin_]; }
    int& label(Cell cell) { return labels_[cell + margin_]; }
    int distance_of(Cell cell) const { return label(cell) < 0 ? ~label(cell) : label(cell); }
    void restart(Cell source, int heuristic_weight);
    bool is_step_blocked(Cell cell, Direction step) const;
    void open(Cell cell, int distance, Direction step);
    void expand(Cell cell);
    void confine_to_corridor();
    int tile_of(Cell cell) const { return grid_.cell(grid_.x_of(cell), grid_.y_of(cell) / 8) / 8; }

    const Grid& grid_;
    std::span<const Occupancy> occupancy_;
    std::span<const TrafficCosts> traffic_;
    Query query_;
    /// The heuristic's weight in the current phase: zero for Dijkstra's search.
    int heuristic_weight_ = 0;
    /// `labels_` is indexed by cell, with `margin_` at each end. A label is the cell's distance so far, or its
    /// complement once the cell is closed.
    int margin_;
    std::vector<int> labels_;
    std::vector<Direction> steps_;
    /// Every entry that was opened, which also lists the labels to clear for the next search.
    std::vector<Entry> entries_;
    /// The open list, as a ring of buckets. An entry's bucket is its bound on the path's length, shifted right by
    /// `bucket_shift_`.
    std::vector<int> buckets_;
    int bucket_shift_ = 0;
    int bound_ = 0;
    int open_count_ = 0;
    /// The first cell of each tile in the path corridor, or empty if the search is not confined. `in_corridor_` has the
    /// same tiles as flags, indexed by `tile_of`.
    std::vector<Cell> corridor_;
    std::vector<std::uint8_t> in_corridor_;
};

} // namespace cairn::nav
