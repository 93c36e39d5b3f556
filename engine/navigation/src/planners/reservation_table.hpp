#pragma once

#include "planners/flow_fields.hpp"

#include <limits>

namespace cairn::nav {

/// Records which agent is on each cell at each timestep, for complete paths, and finds one more path through the safe
/// intervals between the visits. The search is SIPP, safe-interval path planning (Phillips and Likhachev, 2011).
class ReservationTable {
public:
    static constexpr int forever = std::numeric_limits<int>::max() / 2;

    /// An agent's stay on a cell, from timestep `first` to `last` inclusive. It then moves to `next`.
    struct Visit {
        int first;
        int last;
        int agent;
        Cell next;
    };

    ReservationTable(const Grid& grid, const FlowFields& fields);

    void add(int agent, const Path& path);
    void remove(const Path& path);
    /// Whether the path could be added without a conflict.
    bool admits(const Path& path) const;

    /// Sorted by time.
    std::span<const Visit> visits(Cell cell) const { return cells_[cell].visits; }
    /// Null if the cell is free at that time.
    const Visit* visit_at(Cell cell, int time) const;

    /// The quickest conflict-free path that arrives by `latest`, or an empty path. `seed` breaks ties.
    Path find(int agent, const Task& task, int latest, std::uint64_t seed);

private:
    struct CellReservations {
        std::vector<Visit> visits;
        /// The index of the cell's first safe interval in `arrivals_`. Valid only if `search` equals `search_`.
        int first_interval = 0;
        std::uint32_t search = 0;
    };

    struct Node {
        Cell cell;
        /// The safe interval that ends at the visit with this index.
        int interval;
        int time;
        int distance;
        int parent;
        /// The next node in the same bucket.
        int next;
    };

    int& arrival(Cell cell, int interval);
    Path path_to(int node) const;

    const Grid& grid_;
    const FlowFields& fields_;
    std::vector<CellReservations> cells_;
    std::uint32_t search_ = 0;
    // Scratch buffers, reused between searches.
    std::vector<int> arrivals_;
    std::vector<Node> nodes_;
    std::vector<int> buckets_;
};

} // namespace cairn::nav
