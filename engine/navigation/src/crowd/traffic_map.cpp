#include "crowd/traffic_map.hpp"

namespace cairn::nav {

void TrafficMap::count(const TrafficPath& path, int change) {
    // What one path adds to a straight step onto its cells: in any direction, and against the path's direction.
    constexpr int crowding_cost = 12;
    constexpr int oncoming_cost = 48;
    Cell cell = path.start;
    for (const auto [step, oncoming_weight] : path.steps) {
        cell = grid_.neighbour(cell, step);
        for (Direction other = 0; other < stay; ++other) {
            const int cost = (crowding_cost + (opposed(step, other) ? oncoming_cost * oncoming_weight : 0)) *
                             length_of(other) / straight_length;
            costs_[cell][other] += change * cost;
        }
    }
    total_steps_ += change * std::ssize(path.steps);
}

} // namespace cairn::nav
