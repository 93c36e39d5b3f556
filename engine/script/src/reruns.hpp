#pragma once

#include <cairn/scene/respawn.hpp>

#include <deque>

namespace cairn {

/// Lets a file's top level run again without doubling its entities: each spawn is matched with one of the last run, and
/// changes that entity instead. lua/cairn/live.lua does the like for parts and timers.
class Reruns {
public:
    explicit Reruns(World& world) : world_(world), respawner_(world.add_service<Respawner>(world)) {}

    /// Runs nest, as files require each other.
    void begin(const std::string& file);
    /// Keeps the run and destroys what it no longer spawned, or else takes it back.
    Status end(bool succeeded);

    Result<Entity> spawn(Value description);
    Result<Entity> clone(Entity original);

private:
    struct Made {
        Entity entity;
        /// As its `init`s left it, so that a file which is run again draws the same numbers without them.
        Random random;
    };

    struct Run {
        Random first_random;
        /// By `identity_of`, in order.
        std::map<std::string, std::deque<Made>> made;
    };

    struct Open {
        std::string file;
        Run fresh;
        /// What is not yet matched. Nothing in a file's first run.
        std::optional<Run> old;
        Random outer_random;
        std::vector<Entity> added;
        /// Stand-ins for what the game has destroyed since, which the rest of the file may use, each with the one that
        /// is gone.
        std::vector<std::pair<Entity, Entity>> stand_ins;
        std::vector<Respawner::Edit> edits;
    };

    Result<Entity> make(const std::string& identity, const auto& create, const auto& change);

    World& world_;
    Respawner& respawner_;
    std::map<std::string, Run> runs_;
    std::deque<Open> open_;
};

} // namespace cairn
