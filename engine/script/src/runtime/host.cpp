#include "host.hpp"

#include "script_store.hpp"

#include <cairn/assets/library.hpp>
#include <cairn/terrain/busy.hpp>

#include <lua.hpp>

#include <cstdio>

namespace cairn {
namespace {

std::string text_field(lua_State* state, const char* name) {
    lua_getfield(state, -1, name);
    std::size_t size = 0;
    const char* text = lua_tolstring(state, -1, &size);
    std::string copy = text != nullptr ? std::string(text, size) : "";
    lua_pop(state, 1);
    return copy;
}

} // namespace

Host::Host(World& world, ScriptOptions options)
    : world_(world), options_(std::move(options)), functions_(world.functions), state_(luaL_newstate(), lua_close),
      thread_(state_.get()),
      watchdog_(
          options_.timeout,
          [&assets = world.assets, is_busy = terrain_busy_check(world)] { return assets.is_importing() || is_busy(); },
          options_.on_timeout) {
    functions_.append_range(runtime_functions());
    functions_.append_range(save_functions());
    functions_.append_range(tween_functions());
    connect_bridge();
}

Host::~Host() = default;

void Host::collect_garbage() {
    // An object with a finaliser is freed only by the second cycle.
    lua_gc(state_.get(), LUA_GCCOLLECT, 0);
    lua_gc(state_.get(), LUA_GCCOLLECT, 0);
}

std::size_t Host::heap_size() const {
    return std::size_t{1024} * lua_gc(state_.get(), LUA_GCCOUNT, 0) + lua_gc(state_.get(), LUA_GCCOUNTB, 0);
}

Status Host::boot() {
    lua_State* state = state_.get();
    luaL_openlibs(state);

    const std::string_view boot = contents_of(script_runtime(), "lua/boot.lua");
    int failed = luaL_loadbuffer(state, boot.data(), boot.size(), "=cairn/boot");
    if (failed == 0) {
        lua_newtable(state);
        for (const EmbeddedFile& file : script_runtime()) {
            lua_pushlstring(state, file.name.data(), file.name.size());
            lua_pushlstring(state, file.contents.data(), file.contents.size());
            lua_rawset(state, -3);
        }
        lua_pushlightuserdata(state, &bridge_);
        lua_pushlightuserdata(state, this);
        lua_pushcclosure(state, call_reentrant, 1);
        lua_pushcfunction(state, [](lua_State*) { return 0; });
        lua_pushstring(state, std::array{"on", "off", "log"}[static_cast<int>(options_.jit)]);
        lua_pushthread(state);
        failed = lua_pcall(state, 6, 1, 0);
    }
    if (failed != 0) {
        return fail("the Lua runtime did not start: {}", lua_tostring(state, -1));
    }
    hooks_ = luaL_ref(state, LUA_REGISTRYINDEX);

    world_.timers.on_script_timer = [this](Timers::Id id, const Timer& timer, Timers::Event event) {
        return run_hook(Hook::timer, {static_cast<double>(id), static_cast<double>(event)}, {}, timer.part);
    };
    world_.save_hooks.push_back({
        .name = "scripts",
        .save = [](World& world) { return of(world).call_module("cairn.world.save_hooks", "save", {}); },
        .prepare = [](World& world, const SavedState& saved) -> Status {
            const Value destroyed = saved.state.is_nil() ? List() : saved.state;
            CAIRN_TRY(decode<std::vector<Vec3>>(destroyed));
            CAIRN_TRY(of(world).call_module("cairn.world.save_hooks", "prepare", {destroyed}));
            return {};
        },
        .restore = [](World& world, const SavedState& /*saved*/) -> Status {
            CAIRN_TRY(of(world).call_module("cairn.world.save_hooks", "restore", {}));
            return {};
        },
    });
    return run_hook(Hook::start, {options_.live ? 1.0 : 0.0}, describe_bindings());
}

Status Host::run_hook(Hook hook, std::initializer_list<double> numbers, const Value& payload, const PartStore* part) {
    constexpr int max_depth = 100;
    if (inside_ffi_) {
        return fail("C++ reached a Lua part from a field's `changed`, or from a function not declared `runs_parts`");
    }
    lua_State* state = thread_;
    if (depth_ >= max_depth || lua_checkstack(state, LUA_MINSTACK) == 0) {
        return fail("callbacks are nested {} deep: does a part's init spawn another of itself?", depth_);
    }
    refresh_pointers();
    cells_.clear();
    append_cells(payload);
    bridge_.cells = cells_.data();

    const int top = lua_gettop(state);
    lua_rawgeti(state, LUA_REGISTRYINDEX, hooks_);
    lua_getfield(state, top + 1, "error_handler");
    lua_rawgeti(state, top + 1, static_cast<int>(hook));
    for (const double number : numbers) {
        lua_pushnumber(state, number);
    }
    const Watchdog::Scope scope(watchdog_, part);
    ++depth_;
    const int failed = lua_pcall(state, static_cast<int>(numbers.size()), 0, top + 2);
    --depth_;
    if (failed != 0 && failed != LUA_ERRMEM && !lua_istable(state, -1)) {
        // A stack overflow left no room for the error handler. Call it now, although the stack frames are gone.
        lua_pcall(state, 1, 1, 0);
    }
    Status status = failed != 0 ? std::unexpected(take_error()) : Status();
    lua_settop(state, top);
    return status;
}

Result<Value> Host::call_module(std::string_view module, std::string_view function, List arguments) {
    const auto count = static_cast<double>(arguments.size());
    CAIRN_TRY(
        run_hook(Hook::call_module, {count}, List{std::string(module), std::string(function), std::move(arguments)}));
    return pop();
}

Error Host::take_error() {
    lua_State* state = thread_;
    if (!lua_istable(state, -1)) {
        // Out of memory.
        const char* text = lua_tostring(state, -1);
        return {.message = text != nullptr ? text : "unknown error"};
    }
    lua_getfield(state, -1, "line");
    const auto line = static_cast<int>(lua_tointeger(state, -1));
    lua_pop(state, 1);
    return {
        .message = text_field(state, "message"),
        .file = text_field(state, "file"),
        .line = line,
        .entity = text_field(state, "entity"),
        .part = text_field(state, "part"),
        .field = text_field(state, "field"),
        .traceback = text_field(state, "traceback"),
    };
}

int Host::call_reentrant(lua_State* state) {
    Host& host = *static_cast<Host*>(lua_touserdata(state, lua_upvalueindex(1)));
    const auto argument = [&](int index) { return static_cast<std::uint32_t>(lua_tonumber(state, index)); };
    const Entity entity{argument(2), argument(3)};
    const auto function = static_cast<int>(argument(1));
    lua_State* outer = std::exchange(host.thread_, state);
    const bool succeeded = host.set_result(host.call(function, entity));
    host.thread_ = outer;
    lua_pushinteger(state, succeeded ? 1 : 0);
    return 1;
}

void Host::mark_moved(ScriptStore& store) {
    moved_stores_.push_back(&store);
}

void Host::refresh_pointers() {
    static_assert(sizeof(BridgePose) == sizeof(Pose) && offsetof(Pose, rotation) == offsetof(BridgePose, qx) &&
                  offsetof(Quat, w) == 3 * sizeof(double));
    bridge_.poses = reinterpret_cast<BridgePose*>(world_.transforms.local_array());
    bridge_.needs_touch = world_.transforms.flags_array();
    bridge_.generations = world_.entities.generations().data();
    bridge_.in_frame = world_.frame_undo ? 1 : 0;
    bridge_.epoch = static_cast<double>(2 * world_.tick + bridge_.in_frame);
    for (ScriptStore* store : moved_stores_) {
        store->refresh_pointers();
    }
    moved_stores_.clear();
}

void Host::print(std::string_view line) const {
    if (options_.on_print) {
        options_.on_print(line);
    }
    if (options_.print) {
        options_.print(line);
        return;
    }
    std::fwrite(line.data(), 1, line.size(), stdout);
    std::fputc('\n', stdout);
    std::fflush(stdout);
}

} // namespace cairn
