#include "host.hpp"

#include "heap/lua_state.hpp"
#include "script_store.hpp"

#include <cairn/assets/library.hpp>
#include <cairn/core/hash.hpp>
#include <cairn/scene/spawn.hpp>
#include <cairn/sim/game_requests.hpp>
#include <cairn/sim/rollback.hpp>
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
          [this, is_busy = terrain_busy_check(world)] { return is_held || world_.assets.is_importing() || is_busy(); },
          options_.on_timeout) {
    functions_.append_range(runtime_functions());
    functions_.append_range(save_functions());
    functions_.append_range(timer_functions());
    functions_.append_range(tween_functions());
    connect_bridge();
}

Host::~Host() = default;

std::string Host::files_hash() const {
    std::uint64_t sum = options_.files_hash ? options_.files_hash() : 0;
    for (const auto& store : world_.parts.registered()) {
        const bool is_games_cpp = !store->traits().built_in && !store->traits().scripted;
        for (const Field& field : is_games_cpp ? store->schema().fields : std::span<const Field>()) {
            Hasher hasher;
            hash(hasher, List{store->name(), field.name, field.initial});
            sum += hasher.finish();
        }
    }
    return options_.files_hash ? fmt("{:016x}", sum) : "";
}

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
    LuaState& lua = world_.add_service<LuaState>(world_, *this);
    CAIRN_TRY(lua.probe());
    // A handle that stands for nothing has this index.
    world_.entities.reserve(0);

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
        push_heap_functions(state, world_);
        failed = lua_pcall(state, 7, 1, 0);
    }
    if (failed != 0) {
        return fail("the Lua runtime did not start: {}", lua_tostring(state, -1));
    }
    lua_getfield(state, -1, "error_handler");
    error_handler_ = luaL_ref(state, LUA_REGISTRYINDEX);
    hooks_ = luaL_ref(state, LUA_REGISTRYINDEX);

    world_.timers.on_script_timer =
        world_.local_timers.on_script_timer = [this](Timers::Id id, const Timer& timer, Timers::Event event) {
            return run_hook(Hook::timer, {static_cast<double>(id), static_cast<double>(event)}, {}, timer.part);
        };
    lua.add_hooks();
    world_.add_service<TableCloner>([this](std::span<const Entity> originals, std::span<const Entity> clones) {
        return call_module("cairn.state.part_state", "clone_tables",
                           {List(std::from_range, originals), List(std::from_range, clones)})
            .transform([](const Value&) {});
    });
    world_.add_service<OnLoadScope>([this](bool is_inside) {
        return call_module("cairn.api.timers", is_inside ? "begin_on_load" : "end_on_load", {})
            .transform([](const Value&) {});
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
    cells_.clear();
    append_cells(payload);
    bridge_.cells = cells_.data();

    lua_rawgeti(state, LUA_REGISTRYINDEX, hooks_);
    lua_rawgeti(state, -1, static_cast<int>(hook));
    lua_replace(state, -2);
    for (const double number : numbers) {
        lua_pushnumber(state, number);
    }
    return call_pushed(static_cast<int>(numbers.size()), 0, part);
}

Status Host::call_pushed(int argument_count, int result_count, const PartStore* part) {
    lua_State* state = thread_;
    refresh_pointers();
    const int handler = lua_gettop(state) - argument_count;
    lua_rawgeti(state, LUA_REGISTRYINDEX, error_handler_);
    lua_insert(state, handler);
    const Watchdog::Scope scope(watchdog_, part);
    ++depth_;
    const int failed = lua_pcall(state, argument_count, result_count, handler);
    if (depth_ == 1 && on_return) {
        on_return();
    }
    --depth_;
    if (failed == 0) {
        lua_remove(state, handler);
        return {};
    }
    if (failed != LUA_ERRMEM && !lua_istable(state, -1)) {
        // A stack overflow left no room for the error handler. Call it now, although the stack frames are gone.
        lua_pcall(state, 1, 1, 0);
    }
    Status status = std::unexpected(take_error());
    lua_settop(state, handler - 1);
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
    const Entity entity{static_cast<std::int32_t>(lua_tonumber(state, 2)),
                        static_cast<std::uint32_t>(lua_tonumber(state, 3))};
    const auto function = static_cast<int>(lua_tonumber(state, 1));
    const ThreadScope scope(host, state);
    const bool succeeded = host.set_result(host.call(function, entity));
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
    bridge_.generations = world_.entities.generations().origin();
    bridge_.in_frame = world_.frame_undo ? 1 : 0;
    bridge_.access = std::to_underlying(world_.access);
    bridge_.is_rerunning = world_.rerunning ? 1 : 0;
    bridge_.is_online = world_.input.is_online() ? 1 : 0;
    bridge_.is_restricted = world_.frame_undo || world_.access == Access::local ? 1 : 0;
    bridge_.epoch = static_cast<double>(2 * world_.tick + bridge_.in_frame);
    for (ScriptStore* store : moved_stores_) {
        store->refresh_pointers();
    }
    moved_stores_.clear();
}

void Host::print(std::string_view line) const {
    if (is_quiet || !Transcript::note_print(world_, line)) {
        return;
    }
    std::ignore = defer(world_, [this, text = std::string(line)] {
        write_line(text);
        return Status();
    });
}

void Host::write_line(std::string_view line) const {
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
