#pragma once

#include "planners/flow_fields.hpp"

namespace cairn::nav {

/// Large-neighbourhood search (LNS; Li and others, 2021): removes a few paths that obstruct each other, plans them
/// again one by one, and accepts the result if it is no longer. It runs until the deadline, or until the lower bound is
/// reached.
void improve_with_lns(const Grid& grid, const FlowFields& fields, std::vector<Path>& paths, const SolveOptions& options,
                      JobPool& jobs);

} // namespace cairn::nav
