// What a `LuaState` does around a load.
#include "lua_state.hpp"

#include "graph_loader.hpp"
#include "patch/built_in_parts.hpp"
#include "patch/matching.hpp"
#include "patch/part_rows.hpp"
#include "runtime/host.hpp"

#include <cairn/assets/made.hpp>
#include <cairn/core/version.hpp>
#include <cairn/scene/prefab_instances.hpp>
#include <cairn/schema/binary.hpp>
#include <cairn/schema/patch.hpp>
#include <cairn/script/local_handles.hpp>
#include <cairn/sim/storage.hpp>
#include <cairn/world/warnings.hpp>

#include <lua.hpp>

#include <ranges>

namespace cairn {
namespace {

/// The files of the modules that were first required in play.
List late_modules_of(const Graph& start) {
    constexpr std::string_view prefix = "module ";
    List files;
    for (const std::string_view name : std::views::keys(start.roots)) {
        if (name.starts_with(prefix)) {
            files.emplace_back(std::string(name.substr(prefix.size())));
        }
    }
    return files;
}

/// While one exists, nothing is collected, and no object is marked.
class CollectorPause {
public:
    explicit CollectorPause(lua_State* state) : state_(state) {
        lua_gc(state, LUA_GCCOLLECT, 0);
        lua_gc(state, LUA_GCSTOP, 0);
    }
    CollectorPause(const CollectorPause&) = delete;
    CollectorPause& operator=(const CollectorPause&) = delete;
    ~CollectorPause() { lua_gc(state_, LUA_GCRESTART, -1); }

private:
    lua_State* state_;
};

} // namespace

Status LuaState::run_files_for(const Graph& graph, const Start& start) {
    Result<Graph> start_graph =
        start.graph.empty() || start.has_same_state(lineage_->start) ? Graph() : graph_from(start.graph);
    CAIRN_TRY(start_graph);
    List named;
    for (const auto& chunk : graph.chunks) {
        named.emplace_back(chunk->file);
    }
    // What they print was printed in the run that saved.
    const bool was_quiet = std::exchange(host_.is_quiet, true);
    const Result<Value> prepared =
        host_.call_module("cairn.core.modules", "prepare_for_save", {late_modules_of(*start_graph), named});
    host_.is_quiet = was_quiet;
    CAIRN_TRY(prepared);
    return finish_destruction(world_);
}

Result<FreshStart> LuaState::start_again(const Start& earlier, const GameState& earlier_state, const StartPlan* plan) {
    FreshStart fresh;
    const auto run = [&](World& world, const Settings& settings) -> Status {
        world.input.records = {earlier_state.world.input, earlier_state.world.input};
        if (plan != nullptr) {
            world.entities.plan(plan->entities, plan->later_entities);
            plan_made_ids(world.assets, plan->assets, plan->asset_count);
        }
        CAIRN_TRY(add_script(world, {.timeout = settings.script_timeout, .print = [](std::string_view) {}}));
        LuaState& lua = of(world);
        CAIRN_TRY(lua.begin_start().repeat(world, *earlier.inputs, world_));
        CAIRN_TRY(run_start(world, settings));
        Result<SavedWorld> described = describe_start(world);
        CAIRN_TRY(described);
        world.service<Storage>()->interceptor = nullptr;
        CAIRN_TRY(lua.host_.call_module("cairn.core.modules", "prepare_for_save",
                                        {late_modules_of(earlier_state.graph), List()}));
        fresh.record = lua.lineage().start;
        return graph_from(fresh.record.graph).transform([&](Graph&& graph) {
            fresh.state = {std::move(*described), std::move(graph)};
        });
    };
    CAIRN_TRY(host_.options().with_new_world(run));
    return fresh;
}

void LuaState::plan_local_changes(Loading& loading, const std::map<std::string, std::string>& assets) {
    for (const auto& store : world_.parts.registered()) {
        store->each_slot(Side::local, [&](PartStore::Slot slot) {
            for (const auto& [index, field] : std::views::enumerate(store->schema().fields)) {
                const Value before = field.is_persistent() ? store->get(slot, index).value_or(Value()) : Value();
                Value after = before;
                each_value(after, [&](Value& value) {
                    if (const auto* entity = value.get_if<Entity>();
                        entity != nullptr && loading.counterpart(*entity)) {
                        value = loading.counterpart(*entity);
                    } else if (const auto* id = value.get_if<std::string>(); id != nullptr && assets.contains(*id)) {
                        value = assets.at(*id);
                    }
                });
                if (after != before && find_script_object(after) == nullptr) {
                    loading.local_changes.emplace_back(
                        [this, &store = *store, entity = store->owner(slot), index, after] {
                            return world_.entities.alive(entity) && store.has(entity)
                                       ? store.set(store.slot_of(entity), index, after)
                                       : Status();
                        });
                }
            }
        });
    }
}

/// Tests and local parts hold the objects and entities of this world's own start, so the save's take their places.
Status LuaState::match_own_start(Loading& loading) {
    if (loading.start.has_same_state(lineage_->start)) {
        loading.live_start = lineage_->objects;
        return {};
    }
    const Result<GameState> own = lineage_->start.read();
    const Result<GameState> saved = loading.start.read();
    CAIRN_TRY(own);
    CAIRN_TRY(saved);
    const StartMatch match = match_starts(*own, *saved);
    loading.live_start.resize(saved->graph.objects.size());
    for (const auto& [first, second] : match_graphs(own->graph, saved->graph, &match.entities).objects.pairs()) {
        loading.live_start[second] = lineage_->objects[first];
    }
    const PartRows saved_rows(saved->world);
    for (const SavedWorld::Node& node : own->world.nodes) {
        if (const auto found = match.entities.find(node.serial); found != match.entities.end()) {
            loading.entities[node.index] = {own->world.entity_at(node.index),
                                            saved->world.entity_at(saved_rows.node(found->second)->index)};
        }
    }
    plan_local_changes(loading, match.assets);
    return {};
}

Status LuaState::upgrade(SavedWorld& saved) {
    loading_.reset();
    Loading loading;
    const Value nil;
    const auto member = [&](std::string_view key) -> const Value& {
        const Value* state = saved.systems.find("lua");
        return state != nullptr && state->find(key) != nullptr ? *state->find(key) : nil;
    };
    if (const auto* bytes = member("graph").get_if<std::string>()) {
        Result<Graph> graph = graph_from(std::array{std::make_shared<const std::string>(*bytes)});
        CAIRN_TRY(graph);
        Result<Start> start = Start::from(member("start"));
        CAIRN_TRY(start);
        CAIRN_TRY(run_files_for(*graph, *start));
        loading = {.graph = std::move(*graph),
                   .start = std::move(*start),
                   .defaults = member("defaults"),
                   .has_graph = true,
                   .takes_unsaved_fields = world_.input.is_online()};
        // Machines compare their files before they play together.
        const bool is_patched = !world_.input.is_online() &&
                                (member("files") != Value(host_.files_hash()) || saved.engine != engine_build());
        if (is_patched && loading.start.world && host_.options().with_new_world && !is_games_own_) {
            GameState state{std::move(saved), std::move(loading.graph)};
            CAIRN_TRY(patch_save(world_, state, loading.start, std::bind_front(&LuaState::start_again, this)));
            saved = std::move(state.world);
            loading.graph = std::move(state.graph);
        }
        if (is_patched) {
            loading.to_destroy = patch_built_in_parts(world_, saved);
        }
        if (const std::size_t number = decode<int>(member("test's save")).value_or(-1);
            !is_patched && number < test_saves_.size()) {
            loading.sources = test_saves_[number].first;
        }
        CAIRN_TRY(match_own_start(loading));
    }
    const Value* destroyed = saved.systems.find("scripts");
    CAIRN_TRY(destroyed != nullptr ? decode<std::vector<Vec3>>(*destroyed) : std::vector<Vec3>());
    CAIRN_TRY(host_.call_module("cairn.state.save_hooks", "begin_load", {destroyed != nullptr ? *destroyed : List()}));
    loading_ = std::move(loading);
    return {};
}

Status LuaState::load_graph_into_world(const Loading& loading) {
    lua_State* state = host_.state();
    const Graph& graph = loading.graph;
    const CollectorPause pause(state);
    host_.refresh_pointers();
    const Roots roots = read_roots();
    push_module("cairn.state.engine_values");
    const Result<LoadedGraph> loaded =
        load_graph(state, code, stacks, roots, graph, {loading.live_start, loading.sources, is_games_own_});
    lua_pop(state, 1);
    // Even a load that fails may have changed one.
    if (!loaded || loaded->has_changed_constant) {
        luaJIT_setmode(state, 0, LUAJIT_MODE_FLUSH);
    }
    CAIRN_TRY(loaded);
    // The host's own local entities are missing on every other machine.
    if (!world_.input.is_online()) {
        std::ranges::for_each(loaded->losses, [&](const std::string& loss) { warn_once(world_, loss); });
    }
    const auto push_list = [&](auto&& items) {
        lua_newtable(state);
        for (const auto& [index, item] : std::views::enumerate(items)) {
            push_item(state, *loaded, item);
            lua_rawseti(state, -2, static_cast<int>(index) + 1);
        }
    };

    std::unordered_map<std::uint64_t, Entity> by_serial;
    for (const Entity entity : world_.entities.all(Side::shared)) {
        by_serial[world_.entities.serial(entity)] = entity;
    }
    for (const Graph::Column& column : graph.columns) {
        const auto has_entity = [&](const auto& value) { return by_serial.contains(value.first); };
        const std::vector values(std::from_range, std::views::filter(column.values, has_entity));
        push_module("cairn.state.save_hooks", "load_column");
        push_item(state, *loaded, column.type);
        push_item(state, *loaded, column.built_in);
        push_item(state, *loaded, column.field);
        lua_pushinteger(state, column.type_code);
        push_list(std::views::transform(
            values, [&](const auto& value) { return Graph::Item(static_cast<double>(by_serial[value.first].index)); }));
        push_list(std::views::values(values));
        push_item(state, *loaded, loading.takes_unsaved_fields);
        CAIRN_TRY(host_.call_pushed(7, 1));
        if (lua_isstring(state, -1) != 0) {
            warn_once(world_, lua_tostring(state, -1));
        }
        lua_pop(state, 1);
    }

    std::vector<Graph::Item> timers = graph.timers;
    std::vector<lj::Word> start_objects(loading.live_start.size());
    for (const auto& [index, object] : std::views::enumerate(graph.objects)) {
        if (graph.is_timer(object)) {
            timers.emplace_back(static_cast<Graph::Ref>(index));
        }
        if (object.origin - 1 < start_objects.size()) {
            start_objects[object.origin - 1] = loaded->values[index];
        }
    }
    if (!is_games_own_) {
        set_lineage(loading.start, std::move(start_objects));
        images.forget_variables("");
    }
    push_module("cairn.state.save_hooks", "end_load");
    push_list(timers);
    lua_pushinteger(state, std::ssize(graph.timers));
    lua_pushinteger(state, std::ssize(timers));
    return host_.call_pushed(3, 0);
}

Status LuaState::load() {
    if (loading_->has_graph) {
        return load_graph_into_world(*loading_);
    }
    CAIRN_TRY(host_.call_module("cairn.state.save_hooks", "end_load", {List(), 0, 0}));
    return {};
}

Status LuaState::finish_load() {
    const Loading loading = *std::exchange(loading_, std::nullopt);
    for (const auto& change : loading.local_changes) {
        if (const Status changed = change(); !changed) {
            warn_once(world_, summarize(changed.error()));
        }
    }
    CAIRN_TRY(is_games_own_ ? Status() : forget_later_handles(world_, /*with_variables=*/false));
    CAIRN_TRY(patch_defaults(world_, loading.defaults, loading.start));
    for (const Entity entity : loading.to_destroy) {
        destroy(world_, entity);
    }
    patch_prefab_instances(world_);
    return {};
}

} // namespace cairn
