#pragma once

#include "agents/agent_mover.hpp"
#include "agents/grid_set.hpp"

#include <cairn/schema/archive.hpp>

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

/// A stored format.
struct SavedOrder {
    AgentOrder order;
    bool is_travelling = false;
    bool is_arriving = false;
    AgentStatus status = AgentStatus::idle;

    void serialize(Archive& archive);
};

/// What a snapshot holds of an `AgentLink`, and of its part's derived fields.
struct LinkState {
    std::uint64_t serial = 0;
    /// The grid's serial, or zero.
    std::uint64_t grid = 0;
    Vec3 position{0};
    Vec3 velocity{0};
    double max_lag = 0;
    double speed = 0;
    double turn_speed = 0;
    double yaw = 0;
    Entity entity;
    int crowd_index = nav::no_agent;
    std::uint8_t size = 1;
    bool is_travelling = false;
    bool is_arriving = false;
    AgentStatus status = AgentStatus::idle;

    /// Bit for bit.
    bool operator==(const LinkState& other) const;
};

/// Places a world's Agent parts in their grids' crowds, and carries out their orders.
///
/// No result depends on the parts' slots, because a save does not preserve them.
class AgentSet {
public:
    using Slot = PartStore::Slot;

    struct Snapshot {
        std::shared_ptr<const PartStore::Layout> layout;
        /// By the part's slot. An empty order may be null.
        PagedArray<LinkState> links;
        PagedArray<std::shared_ptr<const AgentOrder>> orders;
        std::vector<Slot> unplaced;
        std::vector<Entity> moved;
        std::vector<std::pair<Entity, AgentStatus>> events;

        /// The links to one grid's crowd, given its `agent_slots`.
        void write_links(Archive& archive, std::span<const Slot> slots) const;
    };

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

    Snapshot snapshot();
    /// Removes an agent during a rewind, which sees to its crowd.
    void forget(Entity entity);
    /// Call it just before the grids are rewound, and `rewind` just after.
    void begin_rewind();
    void rewind(const Snapshot& target);

    /// Must be called when a save is loaded, before its navigation state is read.
    void reset_for_load();
    /// Returns false if the entity has no Agent.
    bool load_order(Entity entity, const SavedOrder& saved);
    /// The other half of `Snapshot::write_links`. The grid's crowd must have been read first.
    void read_links(Archive& archive, WorldGrid& grid);

private:
    /// Every write to a link, to its part's derived fields or to an order goes through these, for snapshots' sake.
    AgentLink& edit_link(Slot slot) {
        link_changes_.mark(slot);
        return links_[slot];
    }
    AgentOrder& edit_order(Slot slot) {
        order_changes_.mark(slot);
        return orders_[slot];
    }
    void capture();

    std::uint64_t serial_of(Slot slot) const { return links_[slot].serial; }
    AgentLink& link_of(Entity entity) { return edit_link(parts_.slot_of(entity)); }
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

    DirtySet link_changes_;
    DirtySet order_changes_;
    /// As of the last snapshot or rewind.
    PagedArray<LinkState> captured_links_;
    PagedArray<std::shared_ptr<const AgentOrder>> captured_orders_;
};

} // namespace cairn
