#pragma once

#include <cairn/core/error.hpp>
#include <cairn/navigation/grid.hpp>

#include <chrono>

namespace cairn {
class JobPool;
}

namespace cairn::nav {

struct Journey {
    Cell start = no_cell;
    Cell goal = no_cell;
};

/// A cell for each step from zero. It ends when the walker reaches its goal for the last time.
using Path = std::vector<Cell>;

struct SolveOptions {
    std::chrono::steady_clock::time_point deadline = std::chrono::steady_clock::time_point::max();
    /// Stop at the first solution, instead of improving it until the deadline.
    bool first = false;
    std::uint64_t seed = 0;
    /// A limit on the first solution that does not depend on the clock: tries at a step for all.
    std::int64_t most_tries = std::numeric_limits<std::int64_t>::max();
};

enum class Verdict { solved, impossible, out_of_time };

struct Solution {
    Verdict verdict = Verdict::out_of_time;
    /// Empty unless solved.
    std::vector<Path> paths;
    /// The sum of the shortest distances.
    std::int64_t lower_bound = 0;
    std::int64_t tries = 0;
};

std::int64_t sum_of_costs(std::span<const Path> paths);

/// Plans all the journeys from start to end, in straight steps of one beat each: costs and diagonals are ignored.
///
/// It fails for a start or goal that is blocked or repeated, or a goal that is cut off. The error's `line` is then the
/// journey's number, from 1.
Result<Solution> solve(const Grid& grid, std::span<const Journey> journeys, const SolveOptions& options, JobPool& jobs);

} // namespace cairn::nav
