#pragma once

#include <cairn/core/error.hpp>
#include <cairn/navigation/grid.hpp>

#include <chrono>

namespace cairn {
class JobPool;
}

namespace cairn::nav {

/// One agent's start and goal.
struct Task {
    Cell start = no_cell;
    Cell goal = no_cell;
};

/// An agent's cell at each timestep from zero, up to its last arrival at its goal.
using Path = std::vector<Cell>;

struct SolveOptions {
    std::chrono::steady_clock::time_point deadline = std::chrono::steady_clock::time_point::max();
    /// Stop at the first solution, instead of improving it until the deadline.
    bool first = false;
    std::uint64_t seed = 0;
    /// Limits the search for the first solution independently of the clock. One try is one PIBT step for all agents.
    std::int64_t max_tries = std::numeric_limits<std::int64_t>::max();
};

enum class SolveStatus { solved, impossible, out_of_time };

struct Solution {
    SolveStatus status = SolveStatus::out_of_time;
    /// Empty unless solved.
    std::vector<Path> paths;
    /// The sum of the shortest distances.
    std::int64_t lower_bound = 0;
    std::int64_t tries = 0;
};

std::int64_t sum_of_costs(std::span<const Path> paths);

/// Solves a multi-agent path finding instance. Every step is straight and takes one timestep: costs and diagonals are
/// ignored.
///
/// It fails if a start or goal is blocked or repeated, or a goal is unreachable. The error's `line` is then the task's
/// number, from 1.
Result<Solution> solve(const Grid& grid, std::span<const Task> tasks, const SolveOptions& options, JobPool& jobs);

} // namespace cairn::nav
