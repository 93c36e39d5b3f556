#pragma once

#include "floor.hpp"

#include <cairn/schema/archive.hpp>
#include <cairn/world/native_part.hpp>

namespace cairn {

/// Keeps a world's NavGrid, Agent and NavObstacle parts and its crowds in step.
///
/// Nothing depends on the parts' slots, which a save does not hold. navigator.cpp has grids, agents and orders;
/// navigator_step.cpp the tick; navigator_saves.cpp the keeper.
class Navigator {
public:
    /// What an agent was last told.
    struct Order {
        /// One point to go to, or several to patrol. For a follower, where its leader was.
        std::vector<Vec3> points;
        std::size_t next = 0;
        bool repeats = false;
        Entity leader;
        double distance = 0;
    };

    explicit Navigator(World& world);

    static Navigator& of(const World& world) { return *world.service<Navigator>(); }

    /// Made now if it was not yet. Baking is left until then, when the bodies round the grid have been made too.
    Result<Floor*> floor_of(Entity grid);
    /// Makes the grid anew. Its agents keep their orders. On an error, the one that it had stays.
    Status rebuild(Entity grid);
    void remove_grid(Entity grid);
    Status set_cost(Entity grid, const Vec3& point, int cost);

    Status add_agent(Entity agent);
    /// Takes in a change of the part's fields.
    Status retune(Entity agent);
    void remove_agent(Entity agent);
    /// An empty order stops it.
    Status give_order(Entity agent, Order order);
    /// From where it is, as far as it has planned.
    std::vector<Vec3> outlook(Entity agent);

    void move_obstacle(Entity obstacle);
    void remove_obstacle(Entity obstacle);
    /// Brings those that have moved up to date. A step does it too.
    void follow_obstacles();

    Status step();
    Status send_events();

    void hash(Hasher& hasher) const;
    Value save();
    Status restore(const SavedState& saved);

private:
    using Slot = PartStore::Slot;

    /// A move in world space, kept here so that most ticks need not look into the crowd.
    struct Leg {
        Vec3 from{0};
        Vec3 across{0};
        nav::Crowd::Time start = 0;
        nav::Crowd::Time end = 0;
        double yaw = 0;
    };

    struct Link {
        Agent* part = nullptr;
        Entity entity;
        /// Null until it has been put on a grid.
        Floor* floor = nullptr;
        int walker = nav::nobody;
        int size = 1;
        /// Where its entity was last put. That trails the crowd's place for it by up to `slack`, which rounds its
        /// corners and eases its starts and stops.
        Vec3 shown{0};
        double slack = 0;
        /// As the part has them.
        double speed = 0;
        double turn_speed = 0;
        Leg leg;
        double yaw = 0;
        /// It has not yet reached the end of its errand in the crowd.
        bool on_errand = false;
        /// It has, and is only easing to a stop.
        bool is_arriving = false;
    };

    struct Blockage {
        Entity entity;
        std::vector<std::pair<Floor*, std::vector<nav::Cell>>> cells;
    };

    std::uint64_t serial_of(Slot slot) const { return world_.entities.serial(links_[slot].entity); }
    Link& link_of(Entity agent) { return links_[agents_.slot_of(agent)]; }
    bool is_linked(Entity agent) const;
    Entity grid_for(const Agent& part) const;
    nav::Crowd::Traits traits_of(const Link& link) const;
    Status place(Slot slot);
    void unplace(Link& link);
    void set_out(Slot slot);
    void finish(Slot slot, AgentStatus status);

    Status catch_up();
    double yaw_of(Entity entity) const;
    Status follow_entity(Entity entity);
    void follow_leaders();
    Status show(Link& link, const Vec3& position, std::optional<double> yaw);
    /// Gives whether it is still in motion.
    Result<bool> move(Slot slot, double dt);
    Status move_all(Floor& floor, double dt);

    void serialize_costs(Archive& archive);
    void serialize_orders(Archive& archive);
    void serialize_floors(Archive& archive);
    void serialize_places(Archive& archive, Floor& floor);

    World& world_;
    NativeStore<NavGrid>& grids_;
    NativeStore<Agent>& agents_;
    NativeStore<NavObstacle>& obstacles_;
    Transforms::Watcher watcher_;
    /// By the entity's serial.
    std::map<std::uint64_t, Floor> floors_;
    std::map<std::uint64_t, Blockage> blockages_;
    std::map<std::uint64_t, Slot> followers_;
    /// What the game has set on each grid, by column and row, for a save that cannot keep the floor itself.
    std::map<std::uint64_t, std::map<std::pair<int, int>, int>> set_costs_;
    /// By the Agent's slot.
    std::vector<Link> links_;
    std::vector<Order> orders_;
    std::vector<Slot> unplaced_;
    /// Those that the game may have moved or turned. Looking at one that it has not does no harm.
    std::vector<Entity> moved_obstacles_;
    std::vector<Entity> moved_agents_;
    std::vector<std::pair<Entity, AgentStatus>> events_;
    /// Kept between ticks only for their memory.
    std::vector<Entity> reported_;
    std::vector<Slot> moving_;
};

} // namespace cairn
