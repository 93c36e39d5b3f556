#pragma once

#include "agents/agent_mover.hpp"
#include "agents/grid_set.hpp"

namespace cairn {

/// What the game last ordered an agent to do. An empty order stops it.
struct AgentOrder {
    /// One point to go to, or several to patrol. For a follower, the leader's last known position.
    std::vector<Vec3> points;
    /// The index of the point that the agent is heading for.
    std::size_t next = 0;
    bool repeats = false;
    Entity leader;
    /// How near a follower stays to its leader, in metres.
    double distance = 0;
};

/// Places a world's Agent parts in their grids' crowds, and carries out their orders.
///
/// No result depends on the parts' slots, because a save does not preserve them.
class AgentSet {
public:
    AgentSet(World& world, Transforms::Watcher watcher, GridSet& grids)
        : world_(world), parts_(store_of<Agent>(world)), grids_(grids), mover_(world, watcher) {}

    bool contains(Entity entity) const;
    Status add(Entity entity);
    /// Applies a change to the part's fields.
    Status apply_fields(Entity entity);
    void remove(Entity entity);
    /// Takes all agents off a grid. They retain their orders, and are placed again when there is a grid for them.
    void detach_from(const WorldGrid& grid);

    Status give_order(Entity entity, AgentOrder order);
    /// The agent's position, followed by the points that it expects to pass.
    std::vector<Vec3> expected_path(Entity entity) const;

    /// Notes that the game may have moved or turned the agent. It is harmless to note one that has not changed.
    void note_moved(Entity entity) { moved_.push_back(entity); }
    /// Places the agents that the game has moved, and those that are waiting for a grid.
    Status place_pending();
    void follow_leaders();
    /// After a tick of the grid's crowd, applies the crowd's events and moves the agents' entities by `dt` seconds.
    Status follow_crowd(WorldGrid& grid, double dt);
    /// Sends `on_arrived` and `on_unreachable` for the orders that have ended since the last call.
    Status send_events();

    void hash(Hasher& hasher) const;
    /// Must be called when a save is loaded, before its navigation state is read.
    void reset_for_load();
    /// This is a stored format.
    void serialize_orders(Archive& archive);
    /// The links to one grid's crowd, which must have been serialized first.
    void serialize_links(Archive& archive, WorldGrid& grid);

private:
    using Slot = PartStore::Slot;

    std::uint64_t serial_of(Slot slot) const { return world_.entities.serial(links_[slot].entity); }
    AgentLink& link_of(Entity entity) { return links_[parts_.slot_of(entity)]; }
    Status place(Slot slot);
    Status place_again_if_moved(Entity entity);
    void start_travel(Slot slot);
    void finish_travel(Slot slot, AgentStatus status);
    void collect_moving(WorldGrid& grid);

    World& world_;
    NativeStore<Agent>& parts_;
    GridSet& grids_;
    AgentMover mover_;
    /// Indexed by the Agent part's slot.
    std::vector<AgentLink> links_;
    std::vector<AgentOrder> orders_;
    /// The agents that follow a leader, by their entities' serials.
    std::map<std::uint64_t, Slot> followers_;
    /// The agents that may be waiting for a grid. Stale entries are dropped by `place_pending`.
    std::vector<Slot> unplaced_;
    std::vector<Entity> moved_;
    std::vector<std::pair<Entity, AgentStatus>> events_;
    /// A scratch buffer for `follow_crowd`.
    std::vector<Slot> moving_;
};

} // namespace cairn
