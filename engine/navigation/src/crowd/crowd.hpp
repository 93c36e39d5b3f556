#pragma once

#include "crowd/crowd_snapshot.hpp"
#include "crowd/deadlock_resolver.hpp"
#include "crowd/path_follower.hpp"
#include "crowd/plan_restarts.hpp"
#include "grid/place_finder.hpp"

namespace cairn {
class Hasher;
class JobPool;
} // namespace cairn

namespace cairn::nav {

/// Lifelong multi-agent path finding: agents that are added, removed and given new goals at any time, each with its own
/// size and speed. A point here is a column, a height and a row.
///
/// In each tick, `FieldPlanner` finds ways, and then every agent whose move is about to end takes a turn:
///
/// 1. `PathFollower` checks its way, and has `GoalAssigner` give it a place to rest once it is near its destination.
/// 2. `DeadlockResolver` steps in if it has stalled.
/// 3. `LookaheadPlanner` finds its preferred step.
/// 4. `Pibt` chooses collision-free steps, by the preferences and priorities of `CrowdPolicy`.
/// 5. `MoveScheduler` gives each step its start and end times.
///
/// Then `AgentBodies` moves the bodies after those plans.
class Crowd final : private Level::Listener {
public:
    struct Event {
        enum class Type : std::uint8_t {
            /// Its plan has reached its goal. Its body follows.
            arrived,
            unreachable,
            /// The ground under it has gone, and it has been removed.
            fell,
        };

        int agent;
        Type type;
        /// What was unreachable.
        Cell destination = no_cell;
    };

    /// `source` must outlive it. A whole level must then be loaded, read or rewound.
    Crowd(GridSettings settings, TileSource& source, std::uint64_t seed = 0);
    Crowd(const Crowd&) = delete;
    Crowd& operator=(const Crowd&) = delete;

    CrowdSettings& settings() { return context_.settings; }
    Level& level() { return level_; }
    const Level& level() const { return level_; }
    const FloorGrid& grid() const { return level_.grid(); }
    PathFinder& paths() { return paths_; }
    PlaceFinder& places() { return places_; }

    /// Where there is room for an agent: at the point, or as near as it can be. It has no cell if there is none.
    Place find_room(const Vec3& point, AgentClass type, double radius);
    /// Where in a cell an agent comes nearest to a point.
    Place place_near(Cell cell, const Vec3& point, AgentClass type, double radius) const;
    /// `place` must be from `find_room`. Returns the agent's index.
    int add_agent(const Place& place, AgentClass type, const AgentTraits& traits);
    void remove_agent(int agent);
    void set_traits(int agent, const AgentTraits& traits);
    /// The agent takes a free place near `destination` if that is taken. One with no cell is reported as unreachable.
    void go_to(int agent, const Place& destination);
    void stop(int agent);

    /// `span` must be more than zero, and at most `one_tick`.
    void tick(Time span = one_tick, JobPool* jobs = nullptr);
    /// Bakes stale tiles again until `work` is spent.
    void rebake(std::int64_t& work);
    /// Drops the tiles that are no longer needed, if there are many. The caller must hold no `Cell`.
    void trim();
    /// What has happened since these were last cleared.
    std::vector<Event> events;
    std::vector<LinkRides::Event>& link_events() { return rides_.events; }
    /// The work that the last tick took from the budget.
    std::int64_t work_done() const { return work_done_; }
    std::size_t field_bytes() const { return fields_.field_bytes(); }

    Time now() const { return context_.now; }
    const AgentPool& agents() const { return agents_; }
    AgentBodies& bodies() { return bodies_; }
    const AgentBodies& bodies() const { return bodies_; }
    /// The places that the agent expects to pass after its moves, as far as it knows them.
    std::vector<Place> expected_path(int agent, std::size_t max_cells) const {
        return guide_.expected_path(agent, max_cells);
    }

    /// Runs a query and then takes back the tiles that it has loaded, so that it has no effect on the state.
    auto leaving_no_trace(auto query) {
        const std::optional before = level_.is_whole() ? std::nullopt : std::optional(level_.snapshot());
        auto result = query();
        if (before) {
            level_.rewind(*before);
        }
        return result;
    }

    /// Runs a query as if some obstacles were not there. No agent notices.
    auto without_obstacles(std::span<const int> ids, auto query) {
        const ObstacleMap::Boxes boxes = ids.empty() ? ObstacleMap::Boxes() : level_.obstacles().boxes();
        is_restoring_ = true;
        for (const int id : ids) {
            level_.set_obstacle(id, nullptr);
        }
        auto result = query();
        for (const int id : ids) {
            level_.set_obstacle(id, boxes[id]);
        }
        is_restoring_ = false;
        return result;
    }

    void hash(Hasher& hasher) const;
    /// Call these only between ticks.
    CrowdSnapshot snapshot();
    /// The snapshot may be another crowd's, if that has the same settings.
    void rewind(const CrowdSnapshot& target);
    /// Rewinds a new crowd to a snapshot from a save. If it returns false, do not use the crowd.
    bool load(const CrowdSnapshot& saved);

private:
    void on_cell_changed(Cell cell) override;
    bool is_due(int agent) const {
        return agents_.all()[agent].next_turn < context_.tick_end && !agents_.all()[agent].ride;
    }
    /// Puts on the grid all that follows from an agent's state but its traffic (`is_there`), or takes it off.
    void stamp(int agent, bool is_there);
    void replace_tile(int tile, TileCells cells);
    void give_up(int agent);
    void stop_unreachable();
    std::int64_t compute_fields(std::int64_t allowance);
    void collect_due_agents();
    void take_turns();
    bool pass_rank_forward(int agent);
    void finish_moves();

    Level level_;
    CrowdContext context_{level_};
    /// It refers to members below, but does not use them during construction.
    CrowdPolicy policy_;
    CrowdPibt pibt_;
    AgentPool agents_{context_, pibt_};
    OccupancyMap occupancy_{context_, agents_};
    TrafficMap traffic_{level_.grid()};
    Guide guide_{context_, agents_, occupancy_, traffic_};
    AgentBodies bodies_{context_, agents_};
    FieldPlanner fields_{context_, agents_, occupancy_, traffic_, guide_};
    LookaheadPlanner lookahead_{context_, agents_, occupancy_, pibt_, policy_, guide_};
    GoalAssigner goals_{context_, agents_, occupancy_, fields_, lookahead_};
    MoveScheduler scheduler_{context_, agents_, occupancy_, pibt_, lookahead_, guide_, bodies_};
    RoomFinder rooms_{context_, agents_, occupancy_, goals_, scheduler_, bodies_};
    LinkRides rides_{context_, agents_, occupancy_, lookahead_, rooms_, bodies_};
    PathFollower follower_{context_, agents_, occupancy_, guide_, fields_, goals_, rides_};
    DeadlockResolver deadlocks_{context_, agents_, occupancy_, guide_, policy_, goals_, pibt_, scheduler_};
    PlanRestarts restarts_{context_, agents_, occupancy_, lookahead_, bodies_};
    PathFinder paths_{level_};
    PlaceFinder places_{level_, paths_, [this](Cell cell) { return agents_.occupant(cell) != no_agent; }};

    /// While it is set, a change to the level wakes no agent.
    bool is_restoring_ = false;
    /// The agents that take a turn in this tick, and their ranks.
    std::vector<int> due_;
    std::vector<CrowdPolicy::Rank> ranks_;
    std::vector<int> unreachable_;
    std::int64_t work_done_ = 0;
    /// What baking has spent beyond its share of earlier ticks.
    std::int64_t bake_debt_ = 0;
};

} // namespace cairn::nav
