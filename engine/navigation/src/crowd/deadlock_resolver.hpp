#pragma once

#include "crowd/crowd_policy.hpp"
#include "crowd/move_scheduler.hpp"
#include "planners/push_search.hpp"

#include <cairn/navigation/solve.hpp>

namespace cairn::nav {

/// The last resort for agents that make no progress.
///
/// PIBT alone can deadlock or livelock where several agents must pass in dead ends, or where some are large. The
/// resolver treats the cells round a stalled agent as a small problem of its own, solves that, and schedules the
/// solution as the agents' moves.
class DeadlockResolver {
public:
    DeadlockResolver(CrowdContext& context, const AgentPool& agents, const OccupancyMap& occupancy,
                     const CrowdPolicy& policy, Pibt& pibt, MoveScheduler& scheduler)
        : context_(context), grid_(context.grid), agents_(agents), occupancy_(occupancy), policy_(policy), pibt_(pibt),
          scheduler_(scheduler) {}

    /// Does nothing unless the agent has stalled for long enough. Returns whether it ran an expensive search, whether
    /// or not that found a solution. Call it only between PIBT rounds.
    bool try_resolve(int agent);

private:
    /// Connected cells round a stalled agent, and the agents on them.
    struct Region {
        std::vector<Cell> cells;
        std::vector<int> agents;
    };

    bool can_be_moved(int other, int agent) const;

    bool push_through(int agent);
    void add_large_pieces(int agent, PushProblem& problem);

    bool rearrange(int agent);
    Region grow_region(int agent);
    void schedule_paths(const Grid& local_grid, std::span<const int> agents, std::span<const Path> paths);

    CrowdContext& context_;
    const Grid& grid_;
    const AgentPool& agents_;
    const OccupancyMap& occupancy_;
    const CrowdPolicy& policy_;
    Pibt& pibt_;
    MoveScheduler& scheduler_;
};

} // namespace cairn::nav
