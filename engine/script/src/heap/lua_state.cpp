#include "lua_state.hpp"

#include "runtime/host.hpp"

#include <cairn/scene/prefab_instances.hpp>
#include <cairn/sim/save_slots.hpp>
#include <cairn/sim/timeline.hpp>
#include <cairn/state/save.hpp>
#include <cairn/world/warnings.hpp>

#include <lua.hpp>

#include <ranges>

namespace cairn {

void LuaSnapshot::prepare_value() const {
    if (!graph_) {
        graph_ = LuaState::of(world_).write(*this, details_);
    }
}

Value LuaSnapshot::to_value() const {
    Map state = details_;
    state.push_back({"graph", to_bytes(*graph_)});
    state.push_back({"start", lineage->start.to_value()});
    return state;
}

Status LuaState::probe() {
    lua_State* state = host_.state();
    CAIRN_TRY(lj::check_layouts(state));
    Result<StackFormat> probed = StackFormat::probe(state);
    CAIRN_TRY(probed);
    stacks = *probed;
    idle_ = host_.share(lua_newthread(state));
    luaL_ref(state, LUA_REGISTRYINDEX);
    return {};
}

void LuaState::push_module(const char* module, const char* member) const {
    lua_State* state = host_.state();
    lua_checkstack(state, LUA_MINSTACK);
    lua_getfield(state, LUA_REGISTRYINDEX, "_LOADED");
    lua_getfield(state, -1, module);
    lua_remove(state, -2);
    if (member != nullptr) {
        lua_getfield(state, -1, member);
        lua_remove(state, -2);
    }
}

void LuaState::add_hooks() {
    for (const auto& [id, name] : {std::pair(&data_types.vec3, "Vec3"),
                                   {&data_types.quat, "Quat"},
                                   {&data_types.mat4, "Mat4"},
                                   {&data_types.entity, "Entity"}}) {
        // A type is a cdata that holds its ID.
        push_module("cairn.core.bridge", name);
        *id = static_cast<std::uint16_t>(lj::at(host_.state(), -1).as<lj::CData>()->contents<std::uint32_t>());
        lua_pop(host_.state(), 1);
    }
    world_.save_hooks.push_back({
        .name = "lua",
        .restore = [](World& world, const SavedState& /*saved*/) { return of(world).load(); },
        .snapshot = [](World& world) { return of(world).snapshot(); },
        .rewind =
            [](World& world, const SystemSnapshot& target) {
                return of(world).rewind(static_cast<const LuaSnapshot&>(target));
            },
    });
    world_.add_service<SessionMemory>([this] { return remember_session(); });
    world_.add_service<SaveUpgrader>(
        [this](SavedWorld& saved) { return upgrade(saved); },
        [this](Entity entity) { return loading_ ? loading_->counterpart(entity) : Entity(); },
        [this] { return finish_load(); });
}

Roots LuaState::read_roots() const {
    push_module("cairn.state.roots");
    Roots roots = Roots::read(host_.state());
    lua_pop(host_.state(), 1);
    return roots;
}

HeapImage LuaState::take_image(const ImageTaker::Options& options) {
    return images.take(host_.state(), read_roots(), options);
}

WrittenGraph LuaState::write_image(const HeapImage& image, const GraphOptions& options) {
    host_.refresh_pointers();
    push_module("cairn.state.engine_values");
    WrittenGraph written = write_graph(host_.state(), code, stacks, image, options);
    lua_pop(host_.state(), 1);
    return written;
}

void LuaState::set_lineage(Start start, std::vector<lj::Word> objects) {
    const LuaRef anchor = hold(lj::new_anchor(host_.state(), objects));
    lineage_ = std::make_shared<Lineage>(std::move(start), std::move(objects), anchor);
}

StartInputs& LuaState::begin_start() {
    start_inputs = std::make_unique<StartInputs>();
    host_.note_draws(true);
    return *start_inputs;
}

Status LuaState::end_start() {
    host_.note_draws(false);
    Start start{.inputs = std::make_shared<const std::string>(std::exchange(start_inputs, nullptr)->finish(world_))};
    forget_prefab_instances(world_);
    const Result<Start::Bytes> world = describe_start(world_).and_then(Start::world_bytes);
    CAIRN_TRY(world);
    start.world = *world;
    WrittenGraph written = write_image(take_image({}), {});
    start.graph.push_back(std::make_shared<const std::string>(to_bytes(written.graph)));
    set_lineage(std::move(start), std::move(written.sources));
    lua_pop(host_.state(), 1);
    images.trim(host_.state());
    return {};
}

void LuaState::extend_start() {
    if (start_inputs || !lineage_->start.world) {
        return;
    }
    const std::shared_ptr<const Lineage> before = lineage_;
    const WrittenGraph written = write_image(take_image({.known = before->objects, .has_only_variables = true}),
                                             {.start = before->objects, .continues_start = true});
    Start start = before->start;
    start.graph.push_back(std::make_shared<const std::string>(to_bytes(written.graph)));
    std::vector<lj::Word> objects = before->objects;
    objects.append_range(written.sources);
    set_lineage(std::move(start), std::move(objects));
    lua_pop(host_.state(), 1);
}

Result<std::shared_ptr<const SystemSnapshot>> LuaState::snapshot() {
    if (!std::exchange(retains_handles_, true)) {
        CAIRN_TRY(host_.call_module("cairn.state.save_hooks", "retain_handles", {}));
    }
    auto taken = std::make_shared<LuaSnapshot>(world_);
    taken->image = take_image({.drops_snapshots = is_games_own_ && !loading_});
    taken->anchor = hold(lj::at(host_.state(), -1));
    lua_pop(host_.state(), 1);
    // Anchors are allocated behind the collector's back, and it must get its turn even if the game allocates nothing.
    lj::let_collector_run(host_.state());
    taken->lineage = lineage_;
    taken->code_revision = code_revision;
    taken->is_games_own = is_games_own_;
    last_snapshot_ = taken;
    return taken;
}

Graph LuaState::write(const LuaSnapshot& snapshot, Map& details) {
    WrittenGraph written = write_image(snapshot.image, {.start = snapshot.lineage->objects,
                                                        .drops_snapshot_bytes = snapshot.is_games_own,
                                                        .has_unsaved_fields = world_.input.is_online()});
    for (const std::string& omission : written.omissions) {
        warn_once(world_, omission);
    }
    details = {{"files", host_.files_hash()}, {"defaults", field_defaults(world_)}};
    if (snapshot.image.roots.test != nullptr) {
        details.push_back({"test's save", static_cast<double>(test_saves_.size())});
        const LuaRef anchor = hold(lj::new_anchor(host_.state(), written.sources));
        test_saves_.emplace_back(std::move(written.sources), anchor);
    }
    return std::move(written.graph);
}

void LuaState::release_unused_code() {
    lua_State* state = host_.state();
    finish_writing(world_);
    images.forget_variables("");
    images.trim(state);
    lua_gc(state, LUA_GCCOLLECT, 0);
    // Each chunk's own closure is held by the index.
    std::set<const ChunkInfo*> used;
    lj::each_closure(state, [&](const lj::Function& closure) {
        if (const FunctionInfo* info = code.find(closure); info != nullptr && info->number != 0) {
            used.insert(info->chunk);
        }
    });
    code.remove_replaced(used);
}

Status LuaState::discard_stale_code(const StaleCells& stale) {
    lua_State* state = host_.state();
    bool is_stale = stale.has_changed_constant;
    if (!is_stale && !stale.reopened.empty()) {
        push_module("cairn.state.save_hooks", "compiled_closures");
        CAIRN_TRY(host_.call_pushed(0, 1));
        PointerSet reopened;
        std::ranges::for_each(stale.reopened, [&](const lj::Cell* cell) { reopened.insert(cell); });
        each_entry(*lj::at(state, -1).as<lj::Table>(), [&](lj::Word /*index*/, lj::Word value) {
            lj::Function& closure = *value.as<lj::Function>();
            is_stale = is_stale || (closure.is_lua() && std::ranges::any_of(closure.cells(), [&](const lj::Cell* cell) {
                                        return reopened.contains(cell);
                                    }));
        });
        lua_pop(state, 1);
    }
    if (is_stale) {
        luaJIT_setmode(state, 0, LUAJIT_MODE_FLUSH);
    }
    return {};
}

std::function<void()> LuaState::remember_session() {
    lua_State* state = host_.state();
    const Roots roots = read_roots();
    std::vector<const lj::Table*> tables{roots.session};
    tables.append_range(std::views::keys(roots.session_tables()));
    push_module("cairn.state.save_hooks", "remember_tables");
    lua_newtable(state);
    for (const auto& [index, table] : std::views::enumerate(tables)) {
        lj::push(state, lj::Word::of(lj::Tag::table, table));
        lua_rawseti(state, -2, static_cast<int>(index) + 1);
    }
    if (!host_.call_pushed(1, 1)) {
        return [] {};
    }
    LuaRef restore = hold(lj::at(state, -1));
    lua_pop(state, 1);
    return [this, restore] {
        lua_checkstack(host_.state(), LUA_MINSTACK);
        lj::push(host_.state(), restore.get());
        std::ignore = host_.call_pushed(0, 0);
    };
}

std::function<void()> LuaState::make_undo(std::span<const lj::Word> others) {
    auto image = std::make_shared<const HeapImage>(take_image({.others = others}));
    LuaRef anchor = hold(lj::at(host_.state(), -1));
    lua_pop(host_.state(), 1);
    return [this, image, anchor, restore_session = remember_session()] {
        restore_session();
        std::ignore = discard_stale_code(restore_image(host_.state(), *image, {.leaves_threads = true}));
    };
}

Status LuaState::rewind(const LuaSnapshot& snapshot) {
    // A load that has failed is undone whole.
    const bool leaves_variables = !std::exchange(loading_, std::nullopt) && is_games_own_;
    if (snapshot.image.lacks_a_thread) {
        warn_once(world_,
                  "a coroutine that waits inside one of the engine's functions, or of `load`'s, cannot be rewound");
    }
    const List rearranged{encode(std::exchange(rearranged_types, {}))};
    CAIRN_TRY(host_.call_module("cairn.state.save_hooks", "begin_rewind", rearranged));
    CAIRN_TRY(discard_stale_code(restore_image(host_.state(), snapshot.image, {leaves_variables, spared_timer_})));
    CAIRN_TRY(host_.call_module("cairn.state.save_hooks", "end_rewind", rearranged));
    if (!leaves_variables && std::exchange(lineage_, snapshot.lineage) != snapshot.lineage) {
        images.forget_variables("");
    }
    return {};
}

Result<std::pair<SharedSnapshot, std::shared_ptr<const LuaSnapshot>>> LuaState::take_games_snapshot() {
    is_games_own_ = true;
    const Result<SharedSnapshot> taken = take_snapshot(world_);
    is_games_own_ = false;
    CAIRN_TRY(taken);
    return std::pair(*taken, last_snapshot_.lock());
}

Status LuaState::restore_games_snapshot(const std::function<Status()>& restore, lj::Word calling_timer) {
    lua_State* state = host_.state();
    const bool is_shared = calling_timer.tag() == lj::Tag::table &&
                           calling_timer.as<lj::Table>()->metatable == read_roots().timer_metatable;
    LuaRef go_on;
    if (is_shared) {
        push_module("cairn.api.timers", "spare");
        lj::push(state, calling_timer);
        CAIRN_TRY(host_.call_pushed(1, 1));
        go_on = hold(lj::at(state, -1));
        lua_pop(state, 1);
        spared_timer_ = calling_timer;
    }
    is_games_own_ = true;
    const Status restored = restore();
    is_games_own_ = false;
    spared_timer_ = {};
    if (!restored || !is_shared) {
        return restored;
    }
    lj::push(state, go_on.get());
    return host_.call_pushed(0, 0);
}

} // namespace cairn
