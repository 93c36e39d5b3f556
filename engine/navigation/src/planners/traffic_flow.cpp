#include "planners/traffic_flow.hpp"

#include <bit>

namespace cairn::nav {
namespace {

constexpr int base_step_cost = 100;
/// Buckets are as wide as the cheapest step, so no cell can improve on another in its bucket.
constexpr int bucket_count = 64;
constexpr int max_step_cost = (bucket_count - 2) * base_step_cost;

} // namespace

TrafficFlow::TrafficFlow(const Grid& grid, std::span<const Task> tasks, Weights weights)
    : grid_(grid), tasks_(tasks), weights_(weights), directions_(tasks.size()), traffic_costs_(grid.cell_count()),
      buckets_(bucket_count) {}

int TrafficFlow::cost_of(Cell from, Direction step) const {
    return std::min(base_step_cost + traffic_costs_[from][step], max_step_cost);
}

void TrafficFlow::count_path(int agent, int change) {
    for (Cell cell = tasks_[agent].start; cell != tasks_[agent].goal;) {
        const Direction step = std::countr_zero(directions_[agent][cell]);
        const Cell next = grid_.neighbour(cell, step);
        const int weight =
            grid_.is_corridor(cell) || grid_.is_corridor(next) ? weights_.oncoming_in_corridor : weights_.oncoming;
        traffic_costs_[next][opposite(step)] += change * weight;
        for (int& cost : traffic_costs_[next]) {
            cost += change * weights_.crowding;
        }
        cell = next;
    }
}

void TrafficFlow::compute_distances(Cell goal) {
    distances_.assign(grid_.cell_count(), std::numeric_limits<int>::max());
    distances_[goal] = 0;
    buckets_[0].push_back(goal);
    for (int level = 0, open_count = 1; open_count > 0; ++level) {
        std::vector<Cell>& bucket = buckets_[level % bucket_count];
        for (const Cell cell : bucket) {
            for (unsigned exits = grid_.exits(cell) & 15U; exits != 0; exits &= exits - 1) {
                const Direction step = std::countr_zero(exits);
                const Cell from = grid_.neighbour(cell, step);
                const std::int64_t distance = std::int64_t{distances_[cell]} + cost_of(from, opposite(step));
                if (distance < distances_[from]) {
                    distances_[from] = static_cast<int>(distance);
                    buckets_[distance / base_step_cost % bucket_count].push_back(from);
                    ++open_count;
                }
            }
        }
        open_count -= static_cast<int>(bucket.size());
        bucket.clear();
    }
}

void TrafficFlow::reroute(int agent) {
    std::vector<std::uint8_t>& directions = directions_[agent];
    if (!directions.empty()) {
        count_path(agent, -1);
    }
    compute_distances(tasks_[agent].goal);
    directions.assign(grid_.cell_count(), 0);
    for (Cell cell = 0; cell < grid_.cell_count(); ++cell) {
        unsigned bits = 0;
        for (unsigned exits = grid_.cost(cell) == 0 ? 0 : grid_.exits(cell) & 15U; exits != 0; exits &= exits - 1) {
            const Direction step = std::countr_zero(exits);
            const int saved = distances_[cell] - distances_[grid_.neighbour(cell, step)];
            bits |= ((saved > 0 ? 16U : 0U) | (saved == cost_of(cell, step) ? 1U : 0U)) << step;
        }
        directions[cell] = bits;
    }
    count_path(agent, 1);
}

Detours TrafficFlow::detours(int agent, Cell cell) const {
    const unsigned bits = directions_[agent][cell];
    Detours detours;
    detours.fill(impassable);
    for (unsigned exits = grid_.exits(cell) & 15U; exits != 0; exits &= exits - 1) {
        const Direction step = std::countr_zero(exits);
        detours[step] = (bits >> step & 16U) != 0 ? 0 : 2 * straight_length;
    }
    detours[stay] = bits == 0 ? 0 : straight_length;
    return detours;
}

} // namespace cairn::nav
