#pragma once

#include "agents/agent_set.hpp"

namespace cairn {

/// The world's navigation service. It owns the grids and the agents, steps them, and saves them.
class Navigator {
public:
    explicit Navigator(World& world);

    static Navigator& of(const World& world) { return *world.service<Navigator>(); }

    GridSet& grids() { return grids_; }
    AgentSet& agents() { return agents_; }

    /// Builds the entity's grid again. Its agents retain their orders. On an error, the old grid stays.
    Status rebuild_grid(Entity entity);
    void remove_grid(Entity entity);
    /// Updates the obstacles that have moved, and notes the agents that have. `step` does this too.
    void sync_transforms();

    Status step();

    void hash(Hasher& hasher) const;
    Value save();
    Status restore(const SavedState& saved);

private:
    Status sync_grids();
    void serialize_exact_state(Archive& archive);

    World& world_;
    NativeStore<NavGrid>& grid_parts_;
    Transforms::Watcher watcher_;
    GridSet grids_;
    AgentSet agents_;
    /// Obstacles to update after a load, because the game may have moved them between the last step and the save.
    std::vector<Entity> loaded_obstacles_;
    /// A scratch buffer for `sync_transforms`.
    std::vector<Entity> moved_;
};

} // namespace cairn
