#pragma once

#include "crowd/occupancy_map.hpp"

namespace cairn::nav {

/// Maintains each agent's windowed A* plan, and passes the plan's next step to PIBT as the preferred step.
class LookaheadPlanner {
public:
    LookaheadPlanner(CrowdContext& context, AgentPool& agents, OccupancyMap& occupancy, Pibt& pibt,
                     const MovePolicy& policy)
        : context_(context), agents_(agents), occupancy_(occupancy), pibt_(pibt), astar_(context.grid, policy) {}

    void advance_clock(Time span);
    /// Plans again for each of the agents, in order, as deep as the remaining budget allows.
    void replan(std::span<const int> agents);
    /// Drops the agent's plan and its reservations.
    void drop_plan(int agent) { astar_.release(agents_[agent].plan); }
    /// Advances the plans by the steps of PIBT's current round. An agent that has left its plan loses it.
    void follow_steps();

    double timesteps() const { return timesteps_; }
    void rewind(double timesteps, std::span<const AgentPool::Change> changes);

private:
    void replan_agent(int agent, int depth);

    CrowdContext& context_;
    AgentPool& agents_;
    OccupancyMap& occupancy_;
    Pibt& pibt_;
    WindowedAStar astar_;
    /// The plans' clock, in timesteps. One timestep is one step at the agents' mean speed.
    double timesteps_ = 0;
};

} // namespace cairn::nav
