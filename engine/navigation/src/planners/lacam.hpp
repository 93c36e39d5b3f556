#pragma once

#include "planners/move_policy.hpp"

#include <cairn/navigation/solve.hpp>

#include <functional>

namespace cairn::nav {

struct LacamOptions {
    std::uint64_t seed = 0;
    /// If set, agents follow this policy instead of their shortest paths.
    const MovePolicy* traffic = nullptr;
    /// The depth of each agent's windowed A* search. Zero disables it, which is far quicker.
    int lookahead = 0;
    /// Called before each PIBT step. Returning true ends the search.
    std::function<bool()> should_stop;
};

/// LaCAM (Okumura, 2023): a depth-first search over configurations, which are the positions of all agents. PIBT
/// generates each successor. Each time that a configuration is revisited more of its steps are constrained, so every
/// successor is tried in the end.
///
/// `order` lists the agents from the highest priority to the lowest. The result has no `lower_bound`.
Solution search_lacam(const Grid& grid, const MovePolicy& policy, std::span<const Task> tasks, std::vector<int> order,
                      const LacamOptions& options);

} // namespace cairn::nav
