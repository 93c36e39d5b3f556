#pragma once

#include "crowd/crowd_context.hpp"
#include "grid/distance_search.hpp"
#include "planners/windowed_astar.hpp"

#include <memory>

namespace cairn::nav {

inline constexpr int max_team = 250;

struct AgentTraits {
    /// The duration of a straight step. At least one tick.
    Time step_time = 30 * one_tick;
    int priority = 0;
    int team = 0;
    bool holds_ground = false;

    bool operator==(const AgentTraits&) const = default;
};

/// A step from one cell to a neighbour, with the times at which it starts and ends.
struct Move {
    Cell from = no_cell;
    Direction step = stay;
    Time start = 0;
    Time end = 0;

    bool operator==(const Move&) const = default;
    /// Checks the direction and the times, but not the cell.
    bool is_valid() const;
    void serialize(Archive& archive);
};

/// A path as it is counted in the `TrafficMap`.
struct TrafficPath {
    struct Step {
        Direction direction;
        /// Multiplies the cost for oncoming agents. It is higher where the step enters a corridor.
        std::uint8_t oncoming_weight;

        bool operator==(const Step&) const = default;
    };

    Cell start = no_cell;
    std::vector<Step> steps;

    bool operator==(const TrafficPath&) const = default;
};

/// One agent of a crowd. Its cell and size are in `Pibt`.
struct CrowdAgent {
    /// The moves that have not ended, in order.
    std::vector<Move> moves;
    /// The agent plans no step before this time.
    Time next_turn = 0;
    /// When its last move ends.
    Time moves_end = 0;
    /// False if this index is unused.
    bool exists = false;
    /// Whether it is in `AgentPool::active`.
    bool is_active = false;
    /// Whether it is travelling to `destination`. An idle agent only returns to its goal, and makes way for others.
    bool has_order = false;
    /// Whether it has claimed its goal, so that no other agent will come to rest there.
    bool has_claim = false;
    /// Whether it is marked in the `OccupancyMap`.
    bool is_standing = false;
    /// Whether it waits for a distance field or at a barrier, so that teammates making way would not help.
    bool is_blocked = false;
    bool needs_field = false;
    AgentTraits traits;
    /// The cell that it was ordered to.
    Cell destination = no_cell;
    /// The cell that it heads for: the destination, or a free cell near it.
    Cell goal = no_cell;
    /// When it was last at rest. The longer ago, the higher its priority.
    Time last_rest = 0;
    /// The distances to `goal`, or null.
    std::shared_ptr<const DistanceField> field;
    /// The path that it had when it received `field`.
    TrafficPath traffic_path;
    /// The least distance in `field` that it has reached, the cell where it did so, and its turns since then.
    int best_distance = 0;
    Cell best_cell = no_cell;
    int stalled_turns = 0;
    WindowedPlan plan;
    /// How many of the plan's steps it has taken.
    int plan_progress = 0;

    /// What the agent marks a cell with when it stands there.
    Occupancy team_occupancy() const { return traits.team + 1; }

    bool operator==(const CrowdAgent&) const = default;
    /// Checks an agent that was read from a save, and that is at `cell`.
    bool is_valid(const Grid& grid, Cell cell, int size) const;
    /// Leaves out `field`, which `CrowdSnapshot` serializes because agents share fields.
    void serialize(Archive& archive);
};

} // namespace cairn::nav
