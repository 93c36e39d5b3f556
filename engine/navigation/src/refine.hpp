#pragma once

#include "goal_fields.hpp"

namespace cairn::nav {

/// Large-neighbourhood search (Li and others, 2021): takes out a few paths that are in each other's way, plans them
/// again one by one, and keeps the result if it is no longer. It goes on until the deadline or the lower bound.
void refine(const Grid& grid, const GoalFields& fields, std::vector<Path>& paths, const SolveOptions& options,
            JobPool& jobs);

} // namespace cairn::nav
