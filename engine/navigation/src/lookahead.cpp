#include "lookahead.hpp"

#include <algorithm>
#include <bit>

namespace cairn::nav {
namespace {

constexpr unsigned most_booked_cells = 1U << 18U;
constexpr int window_side = 2 * Intent::longest + 1;

int duration_of(const Intent& intent, Direction step) {
    return is_diagonal(step) ? intent.pace * diagonal_length / straight_length : intent.pace;
}

int beat_of(const Intent& intent, int elapsed) {
    return (intent.begins + elapsed + Intent::beat / 2) / Intent::beat;
}

} // namespace

Lookahead::Lookahead(const Grid& grid, const Guide& guide)
    : grid_(grid), guide_(guide), bookings_(std::min(std::bit_ceil<unsigned>(grid.cell_count()), most_booked_cells)),
      node_index_(window_side * window_side * (Intent::longest + 1)) {}

void Lookahead::withdraw(Intent& intent) {
    mark(intent, -1);
    intent.length = 0;
}

void Lookahead::mark(const Intent& intent, int change) {
    Cell cell = intent.start;
    int elapsed = 0;
    for (const Direction step : std::span(intent.steps).first(intent.length)) {
        const int after = beat_of(intent, elapsed) + 1;
        elapsed += duration_of(intent, step);
        const int arrives = beat_of(intent, elapsed);
        if (arrives - beat_of(intent, 0) >= beats_kept) {
            return;
        }
        grid_.cover(cell, intent.size, [&](Cell from) {
            bookings(from).leaving[arrives % beats_kept] ^= 1U << step;
            for (int beat = std::min(after, arrives); beat <= arrives; ++beat) {
                bookings(grid_.beside(from, step)).visitors[beat % beats_kept] += change;
            }
        });
        cell = grid_.beside(cell, step);
    }
}

int Lookahead::meetings(const Intent& intent, const Node& from, Direction step, const Options& options) {
    const int beat = beat_of(intent, from.elapsed + duration_of(intent, step)) % beats_kept;
    int count = 0;
    grid_.cover(grid_.beside(from.cell, step), intent.size, [&](Cell cell) {
        const Bookings& booked = bookings(cell);
        count += booked.visitors[beat] + (booked.leaving[beat] >> opposite(step) & 1U);
        count += !options.standing.empty() && options.standing[cell] != 0 ? 1 : 0;
    });
    return count;
}

int& Lookahead::node_at(const Intent& intent, Cell cell, int depth) {
    const int x = grid_.x_of(cell) - grid_.x_of(intent.start) + Intent::longest;
    const int y = grid_.y_of(cell) - grid_.y_of(intent.start) + Intent::longest;
    return node_index_[(y * window_side + x) * (Intent::longest + 1) + depth];
}

// A step costs its detour, so this is A* with the true distance as its heuristic.
int Lookahead::plan(int walker, Intent& intent, const Options& options) {
    // Costs are scaled so that a turn or a second meeting only breaks ties.
    constexpr int scale = 4;
    nodes_.assign(1, {.cell = intent.start, .parent = 0, .cost = 0, .elapsed = 0, .depth = 0, .step = intent.heading});
    node_at(intent, intent.start, 0) = 0;
    heap_.assign(1, 0);
    int deepest = 0;
    int expansions = 0;
    while (!heap_.empty() && expansions < options.most_expansions) {
        std::ranges::pop_heap(heap_, std::greater());
        const int index = static_cast<int>(heap_.back() & 0xFFFFFFU);
        heap_.pop_back();
        const Node node = nodes_[index];
        if (node_at(intent, node.cell, node.depth) != index) {
            continue;
        }
        deepest = node.depth > nodes_[deepest].depth ? index : deepest;
        if (node.depth == options.depth) {
            break;
        }
        ++expansions;
        const Detours detours = guide_.detours(walker, node.cell);
        const auto depth = static_cast<std::uint8_t>(node.depth + 1);
        for (Direction step = 0; step <= stay; ++step) {
            if (detours[step] == closed) {
                continue;
            }
            const Cell cell = grid_.beside(node.cell, step);
            const int met = meetings(intent, node, step, options);
            const int cost = node.cost + scale * (detours[step] + (met > 0 ? options.meeting_cost : 0)) + met;
            // What is left from earlier searches fails these tests, so the index is never cleared.
            int& known = node_at(intent, cell, depth);
            if (known < std::ssize(nodes_) && nodes_[known].cell == cell && nodes_[known].depth == depth &&
                nodes_[known].cost <= cost) {
                continue;
            }
            known = static_cast<int>(nodes_.size());
            nodes_.push_back({cell, index, cost, node.elapsed + duration_of(intent, step), depth, step});
            const std::uint64_t order = (Intent::longest - depth) * 2 + (step == node.step ? 0 : 1);
            heap_.push_back(static_cast<std::uint64_t>(cost) << 32U | order << 24U | known);
            std::ranges::push_heap(heap_, std::greater());
        }
    }
    intent.length = nodes_[deepest].depth;
    for (int index = deepest; index != 0; index = nodes_[index].parent) {
        intent.steps[nodes_[index].depth - 1] = nodes_[index].step;
    }
    return expansions;
}

} // namespace cairn::nav
