#pragma once

#include "crowd/crowd_agent.hpp"

namespace cairn::nav {

/// The extra step costs that agents' paths put on the grid. They steer later searches away from busy cells, and above
/// all from oncoming traffic, so that lanes form. Games use this; `cairn paths` uses `TrafficFlow`.
class TrafficMap {
public:
    explicit TrafficMap(const Grid& grid) : grid_(grid), costs_(grid.cell_count()) {}

    void add(const TrafficPath& path) { count(path, 1); }
    void remove(const TrafficPath& path) { count(path, -1); }

    /// Indexed by cell. The span stays valid for as long as the map exists.
    std::span<const TrafficCosts> costs() const { return costs_; }
    /// The total length of the paths that were added.
    std::int64_t total_steps() const { return total_steps_; }

private:
    void count(const TrafficPath& path, int change);

    const Grid& grid_;
    std::vector<TrafficCosts> costs_;
    std::int64_t total_steps_ = 0;
};

} // namespace cairn::nav
