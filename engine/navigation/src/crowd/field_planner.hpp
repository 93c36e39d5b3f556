#pragma once

#include "crowd/crowd_policy.hpp"
#include "crowd/traffic_map.hpp"

#include <deque>
#include <map>

namespace cairn::nav {

/// Computes the agents' distance fields within the work budget, one search at a time, from a queue of requests. A
/// search may take several ticks. When enough agents have the same goal, they share one field of the whole grid.
class FieldPlanner {
public:
    /// A goal, a size and a team. Agents that agree in all three can share a field.
    using GroupKey = std::tuple<Cell, int, Occupancy>;

    /// Its members, but for those that are sums over the agents.
    struct Snapshot {
        std::uint32_t revision = 0;
        std::uint32_t wall_removal_revision = 0;
        std::vector<std::pair<GroupKey, std::shared_ptr<const DistanceField>>> group_fields;
        std::vector<int> queue;
        int search_agent = no_agent;
        /// Only with a `search_agent`.
        Time search_start_time = 0;
        std::uint32_t search_revision = 0;
        DistanceSearch::Snapshot search;
    };

    FieldPlanner(CrowdContext& context, AgentPool& agents, const OccupancyMap& occupancy, const CrowdPolicy& policy);

    /// Sets the agent's goal, which may be `no_cell`, and drops its field.
    void set_goal(int agent, Cell goal);
    /// Queues the agent for a new field, unless it is queued already. It uses its old field meanwhile.
    void request_field(int agent);
    /// Drops the agent's field, and cancels its request.
    void drop_field(int agent) { assign_field(agent, nullptr); }
    /// Requests a new field if the agent's is out of date, or has left it stalled or facing a barrier.
    void refresh_field(int agent, bool meets_barrier);
    /// Must be called whenever a cell's cost changes.
    void note_cost_change(bool removes_wall);

    /// Works on the requests until none is left or the budget is spent, and then returns `no_agent`. It returns early,
    /// with the agent, when it finds that an agent's goal is unreachable.
    int process_requests();

    std::uint32_t grid_revision() const { return revision_; }
    std::size_t queue_length() const { return queue_.size(); }
    /// The memory that the agents' fields take.
    std::size_t field_bytes() const;

    Snapshot snapshot() const;
    void rewind(const Snapshot& target, std::span<const AgentPool::Change> changes);
    /// Checks a planner that was rewound to a snapshot from a save.
    bool is_consistent() const { return search_agent_ == no_agent || search_.is_consistent(); }

private:
    void count_in_group(const GroupKey& key, int change);
    void count_user(const DistanceField* field, int change);
    GroupKey group_of(int agent) const;
    void assign_field(int agent, std::shared_ptr<const DistanceField> field);
    void update_traffic_path(int agent);
    void begin_search(int agent);
    /// Returns false if the agent's goal is unreachable.
    bool finish_search(int agent);

    CrowdContext& context_;
    AgentPool& agents_;
    const OccupancyMap& occupancy_;
    const CrowdPolicy& policy_;
    TrafficMap traffic_;
    /// Incremented whenever a cell's cost changes.
    std::uint32_t revision_ = 0;
    /// The revision of the last change that removed a wall.
    std::uint32_t wall_removal_revision_ = 0;
    /// How many agents each group has.
    std::map<GroupKey, int> groups_;
    /// Each group's newest shared field, while an agent uses it.
    std::map<GroupKey, std::shared_ptr<const DistanceField>> group_fields_;
    /// How many agents use each shared field. Its own count would include the snapshots that hold it.
    std::map<const DistanceField*, int> shared_users_;
    std::deque<int> queue_;
    DistanceSearch search_;
    /// The agent that the search is for, or `no_agent` if none is running, and the time and revision when it began.
    int search_agent_ = no_agent;
    Time search_start_time_ = 0;
    std::uint32_t search_revision_ = 0;
};

} // namespace cairn::nav
