#pragma once

#include "agents/navigation_snapshot.hpp"

namespace cairn {

/// What a rebuild does with the costs that the game has set.
enum class SetCosts : std::uint8_t { keep, drop };

/// The world's navigation service. It owns the grids and the agents, steps them, and saves them.
class Navigator {
public:
    Navigator(World& world, JobPool& jobs);

    static Navigator& of(const World& world) { return *world.service<Navigator>(); }

    GridSet& grids() { return grids_; }
    AgentSet& agents() { return agents_; }

    /// Builds the entity's grid again. Its agents retain their orders. On an error, the old grid stays.
    Status rebuild_grid(Entity entity, SetCosts costs);
    void remove_grid(Entity entity);
    /// Brings the grids up with what the game has just done, so that an order or a query sees it. A large change to
    /// what is baked is left to the steps. It does nothing in a frame or in local code.
    Status catch_up();
    /// Calls `use` with a NavGrid's `WorldGrid`. In a frame or in local code, that leaves no trace.
    template <class Use>
    std::invoke_result_t<Use, WorldGrid&> query(Entity entity, Use use) {
        CAIRN_TRY(catch_up());
        const Result<WorldGrid*> grid = grids_.find_or_build(entity);
        CAIRN_TRY(grid);
        return is_shared_code() ? use(**grid) : (*grid)->crowd->leaving_no_trace([&] { return use(**grid); });
    }

    Status step();

    void hash(Hasher& hasher) const;
    Result<std::shared_ptr<const SystemSnapshot>> snapshot();
    /// From this until `rewind`, parts that start or shut down leave the grids and the crowds alone.
    void begin_rewind() { is_rewinding_ = true; }
    bool is_rewinding() const { return is_rewinding_ && world_.loading; }
    void rewind(const NavigationSnapshot& target);
    /// Ends a rewind that has failed, before a save is loaded.
    void prepare_load();
    Status restore(const SavedState& saved);

private:
    /// A move made in a frame is only visual, and local code must not decide when agents learn of one.
    bool is_shared_code() const { return !world_.frame_undo && running_side(world_) == Side::shared; }
    /// Updates the obstacles and links that have moved, and notes the agents that have.
    void sync_transforms();
    Status sync_grids();
    void collect_moved();
    void read_exact_state(Archive& archive);

    World& world_;
    JobPool& jobs_;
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
