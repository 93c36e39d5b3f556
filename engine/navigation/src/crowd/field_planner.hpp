#pragma once

#include "crowd/guide.hpp"
#include "crowd/route_planner.hpp"

#include <deque>

namespace cairn::nav {

/// Finds the agents' ways within the work budget, one at a time, from a queue of requests. It first walks the straight
/// line to the goal, and computes a distance field only if that will not do. Either may take several ticks. When enough
/// agents have the same goal, they share one field.
class FieldPlanner {
public:
    /// A goal, a class and a team. Agents that agree in all three can share a field.
    using GroupKey = std::tuple<Cell, int, Occupancy>;

    /// The request that is being worked on.
    struct Job {
        enum class Stage : std::uint8_t { line, loading, search };

        int agent = no_agent;
        Stage stage = Stage::line;
        GroupKey group;
        /// The time and the level's revision when it began.
        Time start_time = 0;
        std::uint32_t revision = 0;
        /// The line, how far it has been walked, and what that has cost with traffic and would at the least.
        Line line;
        Cell cursor = no_cell;
        std::int64_t price = 0;
        std::int64_t least_price = 0;
        /// The next spot of the route to load round.
        int spot = 0;

        void serialize(Archive& archive);
    };

    /// Its members, but for those that are sums over the agents.
    struct Snapshot {
        std::vector<std::pair<GroupKey, std::shared_ptr<const DistanceField>>> group_fields;
        std::vector<int> queue;
        Job job;
        /// Only in that stage of a job.
        DistanceSearch::Snapshot search;
        RoutePlanner::Snapshot routes;
        std::int64_t recent_work = 0;
    };

    FieldPlanner(CrowdContext& context, AgentPool& agents, const OccupancyMap& occupancy, TrafficMap& traffic,
                 Guide& guide);

    /// Sets the agent's goal, which may have no cell, and drops its way.
    void set_goal(int agent, const Place& goal);
    /// Queues the agent for a new way, unless it is queued already. It uses its old one meanwhile.
    void request_field(int agent);
    /// Drops the agent's way, and cancels its request.
    void drop_field(int agent);
    /// Requests a new field if the agent's way is out of date or nearly used up, or has left it stalled or facing a
    /// barrier.
    void refresh_field(int agent, bool meets_barrier);

    /// Works on the requests until none is left or the budget is spent, and then returns `no_agent`. It returns early,
    /// with the agent, when it finds that an agent's goal is unreachable.
    int process_requests();
    /// The same for routes.
    int process_routes();
    /// Must be called once in each tick, with what those two have spent.
    void note_work(std::int64_t work) {
        recent_work_ += std::max<std::int64_t>(work, 0) - (recent_work_ + averaged_ticks - 1) / averaged_ticks;
    }

    std::size_t queue_length() const { return queue_.size(); }
    bool has_route_requests() const { return routes_.is_busy(); }
    /// The memory that the agents' fields take.
    std::size_t field_bytes() const;
    void list_tiles(TilesInUse& used) const;

    /// Counts the agent's goal and field (`is_there`), or takes them away, with no change to the agent.
    void stamp(int agent, bool is_there);
    /// The same for its traffic, which costs more and changes less often.
    void stamp_traffic(int agent, bool is_there);
    Snapshot snapshot() const;
    void rewind(const Snapshot& target);
    /// Checks a planner that was rewound to a snapshot from a save.
    bool is_consistent() const { return !is_searching() || search_.is_consistent(); }

private:
    static constexpr int averaged_ticks = 128;

    enum class Outcome : std::uint8_t { paused, done, unreachable };

    /// Whether a search that is only for a better way may be asked for.
    bool has_spare_work() const {
        return queue_.size() < 8 && recent_work_ < context_.settings.budget * averaged_ticks / 4;
    }
    bool is_searching() const { return job_.agent != no_agent && job_.stage == Job::Stage::search; }
    void count_in_group(const GroupKey& key, int change);
    void count_user(const DistanceField* field, int change);
    GroupKey group_of(int agent) const;
    bool is_on_last_leg(int agent) const;
    void assign_way(int agent, std::shared_ptr<const DistanceField> field, bool is_direct);
    void update_traffic_path(int agent);
    void begin_job(int agent);
    Outcome walk_line();
    Outcome begin_loading();
    Outcome load_leg();
    Outcome begin_search();
    Outcome finish_search();
    Outcome fail_search();

    CrowdContext& context_;
    const FloorGrid& grid_;
    AgentPool& agents_;
    const OccupancyMap& occupancy_;
    TrafficMap& traffic_;
    Guide& guide_;
    RoutePlanner routes_;
    /// How many agents each group has.
    std::map<GroupKey, int> groups_;
    /// Each group's newest shared field, while an agent uses it.
    std::map<GroupKey, std::shared_ptr<const DistanceField>> group_fields_;
    /// How many agents use each shared field. Its own count would include the snapshots that hold it.
    std::map<const DistanceField*, int> shared_users_;
    std::size_t shared_bytes_ = 0;
    std::deque<int> queue_;
    /// The work of about the last `averaged_ticks`.
    std::int64_t recent_work_ = 0;
    Job job_;
    DistanceSearch search_;
};

} // namespace cairn::nav
