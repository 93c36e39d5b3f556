#pragma once

#include "agents/world_grid.hpp"

#include <cairn/world/native_part.hpp>

namespace cairn {

/// A `nav::Move` in world space, cached so that most ticks need not read the crowd.
struct WorldMove {
    Vec3 from{0};
    Vec3 offset{0};
    nav::Time start = 0;
    nav::Time end = 0;
    double yaw = 0;
};

/// Connects an Agent part to its agent in a crowd.
struct AgentLink {
    Agent* part = nullptr;
    Entity entity;
    std::uint64_t serial = 0;
    /// Null until the agent has been placed on a grid.
    WorldGrid* grid = nullptr;
    int crowd_index = nav::no_agent;
    int size = 1;
    /// Where the entity was last put. It trails the agent's position in the crowd by up to `max_lag`, which rounds its
    /// corners and eases its starts and stops.
    Vec3 position{0};
    double max_lag = 0;
    /// Copies of the part's fields.
    double speed = 0;
    double turn_speed = 0;
    WorldMove move;
    double yaw = 0;
    /// The agent has not yet reached its destination in the crowd.
    bool is_travelling = false;
    /// The agent has reached its destination in the crowd, and the entity is easing to a stop.
    bool is_arriving = false;
};

/// Moves and turns agents' entities so that they follow the crowd smoothly.
class AgentMover {
public:
    /// What happened to an entity in one tick.
    struct Progress {
        /// The agent has a move in the crowd that has not ended.
        bool has_move;
        bool has_moved;
        /// The entity is exactly at the agent's position in the crowd.
        bool has_caught_up;
    };

    AgentMover(World& world, Transforms::Watcher watcher)
        : world_(world), obstacles_(store_of<NavObstacle>(world)), watcher_(watcher) {}

    void watch(Entity entity) { world_.transforms.watch(watcher_, entity); }
    /// Puts the entity on the agent's cell, without interpolation.
    Status snap_to_cell(AgentLink& link);
    /// Takes in any turn that the game has given the entity. Returns whether the game has moved it away.
    bool read_transform(AgentLink& link);
    /// Moves the entity by one tick of `dt` seconds, and sets the part's velocity.
    Result<Progress> advance(AgentLink& link, double dt);

private:
    double yaw_of(Entity entity) const;
    Status write_transform(AgentLink& link, const Vec3& position, std::optional<double> yaw);

    World& world_;
    NativeStore<NavObstacle>& obstacles_;
    Transforms::Watcher watcher_;
};

inline double horizontal_distance(const Vec3& first, const Vec3& second) {
    return glm::length(Vec2(first.x - second.x, first.z - second.z));
}

} // namespace cairn
