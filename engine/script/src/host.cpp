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
    functions_.append_range(flow_functions());
    connect_bridge();
}

Host::~Host() = default;

void Host::collect_garbage() {
    // What has a finaliser goes only in the second round.
    lua_gc(state_.get(), LUA_GCCOLLECT, 0);
    lua_gc(state_.get(), LUA_GCCOLLECT, 0);
}

std::size_t Host::bytes_held() const {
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
        lua_pushcclosure(state, reenter, 1);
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
        return enter(Hook::timer, {static_cast<double>(id), static_cast<double>(event)}, {}, timer.part);
    };
    world_.save_hooks.push_back({
        .name = "scripts",
        .save = [](World& world) { return of(world).ask("cairn.keeper", "save", {}); },
        .prepare = [](World& world, const SavedState& saved) -> Status {
            const Value gone = saved.state.is_nil() ? List() : saved.state;
            CAIRN_TRY(decode<std::vector<Vec3>>(gone));
            CAIRN_TRY(of(world).ask("cairn.keeper", "prepare", {gone}));
            return {};
        },
        .restore = [](World& world, const SavedState& /*kept*/) -> Status {
            CAIRN_TRY(of(world).ask("cairn.keeper", "restore", {}));
            return {};
        },
    });
    return enter(Hook::start, {options_.live ? 1.0 : 0.0}, catalog());
}

Status Host::enter(Hook hook, std::initializer_list<double> numbers, const Value& payload, const PartStore* who) {
    constexpr int deepest = 100;
    if (inside_ffi_) {
        return fail("C++ reached a Lua part from a field's `changed`, or from a function not declared `runs_parts`");
    }
    lua_State* state = thread_;
    if (depth_ >= deepest || lua_checkstack(state, LUA_MINSTACK) == 0) {
        return fail("callbacks are nested {} deep: does a part's init spawn another of itself?", depth_);
    }
    renew_pointers();
    cells_.clear();
    add_cells(payload);
    bridge_.cells = cells_.data();

    const int top = lua_gettop(state);
    lua_rawgeti(state, LUA_REGISTRYINDEX, hooks_);
    lua_getfield(state, top + 1, "report");
    lua_rawgeti(state, top + 1, static_cast<int>(hook));
    for (const double number : numbers) {
        lua_pushnumber(state, number);
    }
    const Watchdog::Visit visit(watchdog_, who);
    ++depth_;
    const int failed = lua_pcall(state, static_cast<int>(numbers.size()), 0, top + 2);
    --depth_;
    if (failed != 0 && failed != LUA_ERRMEM && !lua_istable(state, -1)) {
        // An overflow left the handler no room. There is some now, though the frames have gone.
        lua_pcall(state, 1, 1, 0);
    }
    Status status = failed != 0 ? std::unexpected(take_error()) : Status();
    lua_settop(state, top);
    return status;
}

Result<Value> Host::ask(std::string_view module, std::string_view function, List arguments) {
    const auto count = static_cast<double>(arguments.size());
    CAIRN_TRY(enter(Hook::ask, {count}, List{std::string(module), std::string(function), std::move(arguments)}));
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

int Host::reenter(lua_State* state) {
    Host& host = *static_cast<Host*>(lua_touserdata(state, lua_upvalueindex(1)));
    const auto argument = [&](int place) { return static_cast<std::uint32_t>(lua_tonumber(state, place)); };
    const Entity entity{argument(2), argument(3)};
    const auto function = static_cast<int>(argument(1));
    lua_State* outer = std::exchange(host.thread_, state);
    const bool succeeded = host.reply(host.call(function, entity));
    host.thread_ = outer;
    lua_pushinteger(state, succeeded ? 1 : 0);
    return 1;
}

void Host::moved(ScriptStore& store) {
    moved_.push_back(&store);
}

void Host::renew_pointers() {
    static_assert(sizeof(BridgePose) == sizeof(Pose) && offsetof(Pose, rotation) == offsetof(BridgePose, qx) &&
                  offsetof(Quat, w) == 3 * sizeof(double));
    bridge_.poses = reinterpret_cast<BridgePose*>(world_.transforms.local_array());
    bridge_.armed = world_.transforms.armed_array();
    bridge_.generations = world_.entities.generations().data();
    bridge_.in_frame = world_.frame_undo ? 1 : 0;
    bridge_.moment = static_cast<double>(2 * world_.tick + bridge_.in_frame);
    for (ScriptStore* store : moved_) {
        store->renew_pointers();
    }
    moved_.clear();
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
