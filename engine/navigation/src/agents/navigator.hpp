#pragma once

#include "agents/navigation_snapshot.hpp"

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
    std::shared_ptr<const NavigationSnapshot> snapshot();
    /// From this until `rewind`, parts that start or shut down leave the grids and the crowds alone.
    void begin_rewind() { is_rewinding_ = true; }
    bool is_rewinding() const { return is_rewinding_ && world_.loading; }
    void rewind(const NavigationSnapshot& target);
    /// Ends a rewind that has failed, before a save is loaded.
    void prepare_load();
    Status restore(const SavedState& saved);

private:
    Status sync_grids();
    void collect_moved();
    void read_exact_state(Archive& archive);

    World& world_;
    NativeStore<NavGrid>& grid_parts_;
    Transforms::Watcher watcher_;
    GridSet grids_;
    AgentSet agents_;
    /// What `sync_transforms` has yet to see, beside the watcher's reports.
    std::vector<Entity> moved_;
    /// A scratch buffer for `collect_moved`.
    std::vector<Entity> reported_;
    bool is_rewinding_ = false;
};

} // namespace cairn
