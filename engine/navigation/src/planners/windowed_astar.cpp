#include "planners/windowed_astar.hpp"

#include <algorithm>
#include <bit>

namespace cairn::nav {
namespace {

constexpr unsigned max_reserved_cells = 1U << 18U;
constexpr int window_side = 2 * WindowedPlan::max_steps + 1;

int duration_of(const WindowedPlan& plan, Direction step) {
    return is_diagonal(step) ? plan.step_time * diagonal_length / straight_length : plan.step_time;
}

int timestep_of(const WindowedPlan& plan, int elapsed) {
    return (plan.start_time + elapsed + WindowedPlan::timestep / 2) / WindowedPlan::timestep;
}

} // namespace

WindowedAStar::WindowedAStar(const Grid& grid, const MovePolicy& policy)
    : grid_(grid), policy_(policy),
      reservations_(std::min(std::bit_ceil<unsigned>(grid.cell_count()), max_reserved_cells)),
      node_index_(window_side * window_side * (WindowedPlan::max_steps + 1)) {}

void WindowedAStar::release(WindowedPlan& plan) {
    update_reservations(plan, -1);
    plan.length = 0;
}

void WindowedAStar::update_reservations(const WindowedPlan& plan, int change) {
    Cell cell = plan.start;
    int elapsed = 0;
    for (const Direction step : std::span(plan.steps).first(plan.length)) {
        const int after = timestep_of(plan, elapsed) + 1;
        elapsed += duration_of(plan, step);
        const int arrives = timestep_of(plan, elapsed);
        if (arrives - timestep_of(plan, 0) >= window_timesteps) {
            return;
        }
        grid_.for_each_covered(cell, plan.size, [&](Cell from) {
            reservations(from).leaving[arrives % window_timesteps] ^= 1U << step;
            for (int timestep = std::min(after, arrives); timestep <= arrives; ++timestep) {
                reservations(grid_.neighbour(from, step)).visitors[timestep % window_timesteps] += change;
            }
        });
        cell = grid_.neighbour(cell, step);
    }
}

int WindowedAStar::count_conflicts(const WindowedPlan& plan, const Node& from, Direction step, const Options& options) {
    const int timestep = timestep_of(plan, from.elapsed + duration_of(plan, step)) % window_timesteps;
    int count = 0;
    grid_.for_each_covered(grid_.neighbour(from.cell, step), plan.size, [&](Cell cell) {
        const Reservations& reserved = reservations(cell);
        count += reserved.visitors[timestep] + (reserved.leaving[timestep] >> opposite(step) & 1U);
        count += !options.standing.empty() && options.standing[cell] != 0 ? 1 : 0;
    });
    return count;
}

int& WindowedAStar::node_at(const WindowedPlan& plan, Cell cell, int depth) {
    const int x = grid_.x_of(cell) - grid_.x_of(plan.start) + WindowedPlan::max_steps;
    const int y = grid_.y_of(cell) - grid_.y_of(plan.start) + WindowedPlan::max_steps;
    return node_index_[(y * window_side + x) * (WindowedPlan::max_steps + 1) + depth];
}

// A step costs its detour, so this is A* with the true distance as its heuristic.
int WindowedAStar::search(int agent, WindowedPlan& plan, const Options& options) {
    // Costs are scaled so that a turn or a second conflict only breaks ties.
    constexpr int scale = 4;
    nodes_.assign(1, {.cell = plan.start, .parent = 0, .cost = 0, .elapsed = 0, .depth = 0, .step = plan.heading});
    node_at(plan, plan.start, 0) = 0;
    heap_.assign(1, 0);
    int deepest = 0;
    int expansions = 0;
    while (!heap_.empty() && expansions < options.max_expansions) {
        std::ranges::pop_heap(heap_, std::greater());
        const int index = static_cast<int>(heap_.back() & 0xFFFFFFU);
        heap_.pop_back();
        const Node node = nodes_[index];
        if (node_at(plan, node.cell, node.depth) != index) {
            continue;
        }
        deepest = node.depth > nodes_[deepest].depth ? index : deepest;
        if (node.depth == options.depth) {
            break;
        }
        ++expansions;
        const Detours detours = policy_.detours(agent, node.cell);
        const auto depth = static_cast<std::uint8_t>(node.depth + 1);
        for (Direction step = 0; step <= stay; ++step) {
            if (detours[step] == impassable) {
                continue;
            }
            const Cell cell = grid_.neighbour(node.cell, step);
            const int conflicts = count_conflicts(plan, node, step, options);
            const int cost =
                node.cost + scale * (detours[step] + (conflicts > 0 ? options.conflict_cost : 0)) + conflicts;
            // Stale entries from earlier searches fail these tests, so the index never needs clearing.
            int& known = node_at(plan, cell, depth);
            if (known < std::ssize(nodes_) && nodes_[known].cell == cell && nodes_[known].depth == depth &&
                nodes_[known].cost <= cost) {
                continue;
            }
            known = static_cast<int>(nodes_.size());
            nodes_.push_back({cell, index, cost, node.elapsed + duration_of(plan, step), depth, step});
            const std::uint64_t order = (WindowedPlan::max_steps - depth) * 2 + (step == node.step ? 0 : 1);
            heap_.push_back(static_cast<std::uint64_t>(cost) << 32U | order << 24U | known);
            std::ranges::push_heap(heap_, std::greater());
        }
    }
    plan.length = nodes_[deepest].depth;
    for (int index = deepest; index != 0; index = nodes_[index].parent) {
        plan.steps[nodes_[index].depth - 1] = nodes_[index].step;
    }
    return expansions;
}

} // namespace cairn::nav
