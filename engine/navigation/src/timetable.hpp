#pragma once

#include "goal_fields.hpp"

#include <limits>

namespace cairn::nav {

/// Who is on each cell and when, for whole paths, and a search for one more path through the gaps between them:
/// safe-interval path planning (Phillips and Likhachev, 2011).
class Timetable {
public:
    static constexpr int for_ever = std::numeric_limits<int>::max() / 2;

    /// A walker's stay on a cell, with both ends included.
    struct Visit {
        int first;
        int last;
        int walker;
        Cell next;
    };

    Timetable(const Grid& grid, const GoalFields& fields);

    void add(int walker, const Path& path);
    void remove(const Path& path);
    /// Whether the path could be added.
    bool admits(const Path& path) const;

    /// In order of time.
    std::span<const Visit> visits(Cell cell) const { return cells_[cell].visits; }
    /// Null if the cell is free then.
    const Visit* visit_at(Cell cell, int time) const;

    /// The quickest path that meets no other, if there is one that arrives by `latest`. Else it is empty.
    Path find(int walker, const Journey& journey, int latest, std::uint64_t luck);

private:
    struct Schedule {
        std::vector<Visit> visits;
        /// Where its gaps are in `arrivals_`, if `search` is the present one.
        int first_gap = 0;
        std::uint32_t search = 0;
    };

    struct Node {
        Cell cell;
        /// The gap before the visit of this index.
        int gap;
        int time;
        int distance;
        int parent;
        /// In its bucket.
        int next;
    };

    int& arrival(Cell cell, int gap);
    Path path_to(int node) const;

    const Grid& grid_;
    const GoalFields& fields_;
    std::vector<Schedule> cells_;
    std::uint32_t search_ = 0;
    // Kept between searches only for their memory.
    std::vector<int> arrivals_;
    std::vector<Node> nodes_;
    std::vector<int> buckets_;
};

} // namespace cairn::nav
