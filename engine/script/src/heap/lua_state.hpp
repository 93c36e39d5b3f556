#pragma once

#include "graph_writer.hpp"
#include "lua_ref.hpp"
#include "patch/patch.hpp"
#include "table_hasher.hpp"

#include <cairn/script/script.hpp>
#include <cairn/state/snapshot.hpp>

namespace cairn {

class Host;

/// The start that the running game grows from, with the live object of each one in its graph.
struct Lineage {
    Start start;
    /// Nil for one that a load did not bring back.
    std::vector<lj::Word> objects;
    LuaRef anchor;
};

/// Lua's part of a snapshot.
class LuaSnapshot final : public SystemSnapshot {
public:
    explicit LuaSnapshot(World& world) : world_(world) {}

    void prepare_value() const override;
    Value to_value() const override;

    HeapImage image;
    /// Empty once a game holds the snapshot. Lua then owns the anchor, since what it holds may lead back to that.
    mutable LuaRef anchor;
    std::shared_ptr<const Lineage> lineage;
    /// See `LuaState::code_revision`.
    std::uint64_t code_revision = 0;
    bool is_games_own = false;

private:
    World& world_;
    mutable std::optional<Graph> graph_;
    /// The rest of what a save holds.
    mutable Map details_;
};

/// Saves, loads and rewinds all that a game holds in Lua. It is a service of the world.
class LuaState {
public:
    LuaState(World& world, Host& host) : world_(world), host_(host) {}

    static LuaState& of(const World& world) { return *world.service<LuaState>(); }

    /// Before any of the runtime's Lua runs.
    Status probe();
    /// Once the runtime has started.
    void add_hooks();

    /// Call these around the running of the game's files.
    StartInputs& begin_start();
    Status end_start();
    const Lineage& lineage() const { return *lineage_; }
    /// Adds a module that has just run for the first time to the start, if that is over.
    void extend_start();

    /// A game's own snapshot or restore, which leaves its variables alone.
    Result<std::pair<SharedSnapshot, std::shared_ptr<const LuaSnapshot>>> take_games_snapshot();
    Status restore_games_snapshot(const std::function<Status()>& restore, lj::Word calling_timer);

    /// Returns a function that puts the game's tables and variables, and those that `others` lead to, back as they are
    /// now.
    std::function<void()> make_undo(std::span<const lj::Word> others);
    /// The same for `cairn.session` alone.
    std::function<void()> remember_session();

    /// After a reload: frees the earlier versions of files of which no function is left.
    void release_unused_code();

    /// For `LuaSnapshot`.
    Graph write(const LuaSnapshot& snapshot, Map& details);

    LuaRef hold(lj::Word value) const { return {idle_.lock(), value}; }
    /// Pushes one of the runtime's modules, or a member of one.
    void push_module(const char* module, const char* member = nullptr) const;

    CodeIndex code;
    StackFormat stacks;
    ImageTaker images{code, stacks};
    DataTypes data_types;
    /// Rises when files are reloaded. A snapshot from before that has the old fields, so it must be loaded by name.
    std::uint64_t code_revision = 0;
    /// Null unless the game's files are running for the first time.
    std::unique_ptr<StartInputs> start_inputs;
    /// The IDs of the part types whose shared parts a rewind is changing for other ones.
    std::vector<int> rearranged_types;

private:
    /// What `upgrade` has read of the save that is loading.
    struct Loading {
        Graph graph;
        Start start;
        /// By the index of an object in that start.
        std::vector<lj::Word> live_start;
        /// See `LoadOptions::sources`.
        std::vector<lj::Word> sources;
        Value defaults;
        /// From this world's start to that one, where they differ.
        std::map<std::int32_t, std::pair<Entity, Entity>> entities;
        std::vector<std::function<Status()>> local_changes;
        /// See `patch_built_in_parts`.
        std::vector<Entity> to_destroy;
        /// False for a save of format 1 or 2, which has no graph.
        bool has_graph = false;
        bool takes_unsaved_fields = false;

        /// None if it has the same handle, or is not of the start.
        Entity counterpart(Entity entity) const {
            const auto found = entities.find(entity.index);
            return found != entities.end() && found->second.first == entity ? found->second.second : Entity();
        }
    };

    Roots read_roots() const;
    HeapImage take_image(const ImageTaker::Options& options);
    WrittenGraph write_image(const HeapImage& image, const GraphOptions& options);
    void set_lineage(Start start, std::vector<lj::Word> objects);

    Result<std::shared_ptr<const SystemSnapshot>> snapshot();
    Status rewind(const LuaSnapshot& snapshot);
    Status discard_stale_code(const StaleCells& stale);

    // lua_state_loading.cpp has these.

    Status upgrade(SavedWorld& saved);
    Status run_files_for(const Graph& graph, const Start& start);
    Result<FreshStart> start_again(const Start& earlier, const GameState& earlier_state, const StartPlan* plan);
    Status match_own_start(Loading& loading);
    void plan_local_changes(Loading& loading, const std::map<std::string, std::string>& assets);
    Status load();
    Status load_graph_into_world(const Loading& loading);
    Status finish_load();

    World& world_;
    Host& host_;
    std::weak_ptr<lua_State> idle_;
    std::shared_ptr<const Lineage> lineage_ = std::make_shared<Lineage>();
    std::optional<Loading> loading_;
    /// The objects that each save of a test was written from, and their anchor. The test may hold any of them.
    std::vector<std::pair<std::vector<lj::Word>, LuaRef>> test_saves_;
    bool retains_handles_ = false;
    // What the game's own request has set for the hooks.
    bool is_games_own_ = false;
    lj::Word spared_timer_;
    std::weak_ptr<const LuaSnapshot> last_snapshot_;
};

/// Pushes the table of functions that lua/cairn/core/bridge.lua calls `heap`.
void push_heap_functions(lua_State* state, World& world);

/// Runs `parts/*.lua`, spawns the start scene and runs `main.lua`, and records the result as the game's start. What
/// they have requested is left pending.
Status run_start(World& world, const Settings& settings);

} // namespace cairn
