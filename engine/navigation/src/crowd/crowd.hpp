#pragma once

#include "crowd/crowd_snapshot.hpp"
#include "crowd/deadlock_resolver.hpp"
#include "crowd/goal_assigner.hpp"
#include "grid/path_finder.hpp"

namespace cairn {
class Hasher;
}

namespace cairn::nav {

/// Lifelong multi-agent path finding: agents that are added, removed and given new goals at any time, each with its own
/// speed.
///
/// In each tick, `FieldPlanner` computes distance fields, and then every agent whose move is about to end takes a turn:
///
/// 1. It checks its path, and `GoalAssigner` gives it a cell to rest on once it is near its destination.
/// 2. `DeadlockResolver` steps in if it has stalled.
/// 3. `LookaheadPlanner` finds its preferred step.
/// 4. `Pibt` chooses collision-free steps, by the preferences and priorities of `CrowdPolicy`.
/// 5. `MoveScheduler` gives each step its start and end times.
class Crowd {
public:
    /// An order has ended: the agent has arrived, or its destination is unreachable.
    struct Event {
        int agent;
        bool arrived;
    };

    explicit Crowd(Grid grid, std::uint64_t seed = 0);
    Crowd(const Crowd&) = delete;
    Crowd& operator=(const Crowd&) = delete;

    CrowdSettings& settings() { return context_.settings; }
    const Grid& grid() const { return context_.grid; }
    void set_cost(Cell cell, int cost);
    /// Adds an obstacle to a cell (`change` is 1) or removes one (-1).
    void count_obstacle(Cell cell, int change) { occupancy_.count_obstacle(cell, change); }

    /// Adds an agent on the nearest free cell, and returns its index, or `no_agent` if there is no room.
    int add_agent(int x, int y, int size, const AgentTraits& traits);
    void remove_agent(int agent);
    void set_traits(int agent, const AgentTraits& traits);
    /// The agent takes the free cell nearest to `destination` once it is near. `no_cell` is reported as unreachable.
    void go_to(int agent, Cell destination);
    void stop(int agent);

    /// `span` must be more than zero, and at most `one_tick`.
    void tick(Time span = one_tick);
    /// The last tick's events.
    std::span<const Event> events() const { return events_; }
    /// The work that the last tick took from the budget.
    std::int64_t work_done() const { return work_done_; }
    std::size_t field_bytes() const { return fields_.field_bytes(); }

    Time now() const { return context_.now; }
    const AgentPool& agents() const { return agents_; }
    /// The cells that the agent expects to pass after its moves, as far as it knows them.
    std::vector<Cell> expected_path(int agent, std::size_t max_cells) const {
        return policy_.expected_path(agent, max_cells);
    }
    /// See `PathFinder::find`. It does not use the budget, and does not disturb the agents' searches.
    std::vector<Cell> find_path(Cell start, Cell goal, int size, bool smooth) {
        return path_finder_.find(start, goal, size, smooth);
    }

    void hash(Hasher& hasher) const;
    /// Call these only between ticks.
    CrowdSnapshot snapshot();
    /// The snapshot may be another crowd's, if its grid differs only in its costs.
    void rewind(const CrowdSnapshot& target);
    /// Reads what `CrowdSnapshot::serialize` wrote, into a new crowd on an equal grid. After an error, do not use it.
    void read(Archive& archive);

private:
    /// What an agent finds on the next few cells of its path.
    struct PathAhead {
        /// The path reaches the goal, or a cell claimed by an agent with the same destination.
        bool is_near_goal = false;
        bool meets_barrier = false;
        bool first_step_is_blocked = false;
        /// The path ends short of the goal, because the field has no step onwards.
        bool is_dead_end = false;
    };

    bool is_due(int agent) const { return agents_[agent].next_turn < context_.tick_end; }
    auto cost_reader() const {
        return [this](Cell cell) { return static_cast<std::uint8_t>(grid().cost(cell)); };
    }
    void compute_fields(std::int64_t allowance);
    void collect_due_agents();
    void take_turns();
    PathAhead scan_path(int agent) const;
    void check_path(int agent);
    void finish_moves();

    CrowdContext context_;
    /// It refers to members below, but does not use them during construction.
    CrowdPolicy policy_;
    Pibt pibt_;
    AgentPool agents_;
    OccupancyMap occupancy_;
    FieldPlanner fields_;
    LookaheadPlanner lookahead_;
    GoalAssigner goals_;
    MoveScheduler scheduler_;
    DeadlockResolver deadlocks_;
    PathFinder path_finder_;
    CellTracker<std::uint8_t> cost_tracker_;

    std::vector<Event> events_;
    /// The agents that take a turn in this tick.
    std::vector<int> due_;
    std::int64_t work_done_ = 0;
    /// The work to reserve for the turns: what they took in the last tick, and a quarter more.
    std::int64_t expected_turn_work_ = 0;
};

} // namespace cairn::nav
