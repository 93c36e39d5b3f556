#pragma once

#include <cairn/scene/scene_reloader.hpp>

#include <deque>

namespace cairn {

/// Lets a file's top level run again without duplicating its entities: each spawn is matched with one of the previous
/// run, and updates that entity instead. lua/cairn/tools/live_reload.lua does the same for parts and timers.
class SpawnReconciler {
public:
    explicit SpawnReconciler(World& world) : world_(world), reloader_(world.add_service<SceneReloader>(world)) {}

    /// Runs can nest, because files require each other.
    void begin(const std::string& file);
    /// On success, commits the run and destroys the entities that it no longer spawns. Otherwise rolls it back.
    Status end(bool succeeded);

    Result<Entity> spawn(Value description);
    Result<Entity> clone(Entity original);

private:
    struct Spawned {
        Entity entity;
        /// The generator's state after the entity's `init`s, so that a rerun, which skips them, draws the same numbers.
        Random random;
    };

    struct Run {
        Random initial_random;
        /// By `match_key`, in order.
        std::map<std::string, std::deque<Spawned>> spawned;
    };

    struct ActiveRun {
        std::string file;
        Run current;
        /// The previous run's entities that are not matched yet. Empty in a file's first run.
        std::optional<Run> previous;
        Random outer_random;
        std::vector<Entity> added;
        /// Temporary entities for the rest of the file to use in place of those that the game has destroyed. Each pair
        /// is the placeholder and the destroyed original.
        std::vector<std::pair<Entity, Entity>> placeholders;
        std::vector<SceneReloader::Edit> edits;
    };

    Result<Entity> reconcile(const std::string& identity, const auto& create, const auto& change);

    World& world_;
    SceneReloader& reloader_;
    std::map<std::string, Run> committed_runs_;
    std::deque<ActiveRun> active_runs_;
};

} // namespace cairn
