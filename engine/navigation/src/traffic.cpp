#include "traffic.hpp"

#include <bit>

namespace cairn::nav {
namespace {

constexpr int plain_cost = 100;
/// Buckets are as wide as the cheapest step, so no cell can improve on another in its bucket.
constexpr int bucket_count = 64;
constexpr int highest_cost = (bucket_count - 2) * plain_cost;

} // namespace

Traffic::Traffic(const Grid& grid, std::span<const Journey> journeys, Weights weights)
    : grid_(grid), journeys_(journeys), weights_(weights), signs_(journeys.size()), tolls_(grid.cell_count()),
      buckets_(bucket_count) {}

int Traffic::cost_of(Cell from, Direction step) const {
    return std::min(plain_cost + tolls_[from][step], highest_cost);
}

void Traffic::count_way(int walker, int change) {
    const auto is_narrow = [&](Cell cell) { return std::popcount(grid_.links(cell) & 15U) <= 2; };
    for (Cell cell = journeys_[walker].start; cell != journeys_[walker].goal;) {
        const Direction step = std::countr_zero(signs_[walker][cell]);
        const Cell next = grid_.beside(cell, step);
        const int weight = is_narrow(cell) || is_narrow(next) ? weights_.oncoming_in_corridor : weights_.oncoming;
        tolls_[next][opposite(step)] += change * weight;
        for (int& toll : tolls_[next]) {
            toll += change * weights_.crowding;
        }
        cell = next;
    }
}

void Traffic::measure_from(Cell goal) {
    distances_.assign(grid_.cell_count(), std::numeric_limits<int>::max());
    distances_[goal] = 0;
    buckets_[0].push_back(goal);
    for (int level = 0, waiting = 1; waiting > 0; ++level) {
        std::vector<Cell>& bucket = buckets_[level % bucket_count];
        for (const Cell cell : bucket) {
            for (unsigned links = grid_.links(cell) & 15U; links != 0; links &= links - 1) {
                const Direction step = std::countr_zero(links);
                const Cell from = grid_.beside(cell, step);
                const std::int64_t distance = std::int64_t{distances_[cell]} + cost_of(from, opposite(step));
                if (distance < distances_[from]) {
                    distances_[from] = static_cast<int>(distance);
                    buckets_[distance / plain_cost % bucket_count].push_back(from);
                    ++waiting;
                }
            }
        }
        waiting -= static_cast<int>(bucket.size());
        bucket.clear();
    }
}

void Traffic::reroute(int walker) {
    std::vector<std::uint8_t>& signs = signs_[walker];
    if (!signs.empty()) {
        count_way(walker, -1);
    }
    measure_from(journeys_[walker].goal);
    signs.assign(grid_.cell_count(), 0);
    for (Cell cell = 0; cell < grid_.cell_count(); ++cell) {
        unsigned sign = 0;
        for (unsigned links = grid_.cost(cell) == 0 ? 0 : grid_.links(cell) & 15U; links != 0; links &= links - 1) {
            const Direction step = std::countr_zero(links);
            const int saved = distances_[cell] - distances_[grid_.beside(cell, step)];
            sign |= ((saved > 0 ? 16U : 0U) | (saved == cost_of(cell, step) ? 1U : 0U)) << step;
        }
        signs[cell] = sign;
    }
    count_way(walker, 1);
}

Detours Traffic::detours(int walker, Cell cell) const {
    const unsigned sign = signs_[walker][cell];
    Detours detours;
    detours.fill(closed);
    for (unsigned links = grid_.links(cell) & 15U; links != 0; links &= links - 1) {
        const Direction step = std::countr_zero(links);
        detours[step] = (sign >> step & 16U) != 0 ? 0 : 2 * straight_length;
    }
    detours[stay] = sign == 0 ? 0 : straight_length;
    return detours;
}

} // namespace cairn::nav
