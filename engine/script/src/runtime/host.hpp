#pragma once

#include "bridge.h"
#include "watchdog.hpp"

#include <cairn/core/embedded.hpp>
#include <cairn/script/script.hpp>

struct lua_State;

namespace cairn {

class ScriptStore;

/// The runtime's Lua files and bridge.h, by their paths in this module.
std::span<const EmbeddedFile> script_runtime();

/// The engine functions that the Lua runtime needs and games do not see. Their names start with `runtime.`.
std::vector<Function> runtime_functions();
std::vector<Function> save_functions();
std::vector<Function> timer_functions();
std::vector<Function> tween_functions();

/// One world's Lua state, and the calls between it and C++.
///
/// Lua calls C++ through the FFI, which LuaJIT compiles into its traces. Such a call must not re-enter Lua, so
/// functions that run parts go through an ordinary Lua C function instead. C++ calls Lua through a few hooks.
class Host {
public:
    /// In the order of the list that lua/cairn/core/hooks.lua returns.
    enum class Hook {
        start = 1,
        run_file,
        run_phase,
        call,
        construct,
        destruct,
        get_boxed,
        set_boxed,
        timer,
        compile_file,
        run_source,
        reload,
        call_module
    };

    Host(World& world, ScriptOptions options);
    ~Host();

    static Host& of(const World& world) { return *world.service<Host>(); }

    Status boot();

    /// Runs a hook with `numbers` as its arguments and `payload` in the cells. The watchdog names `part` if the hook
    /// never returns.
    Status run_hook(Hook hook, std::initializer_list<double> numbers, const Value& payload = {},
                    const PartStore* part = nullptr);

    /// Calls a function of one of the runtime's Lua modules. This is for calls that are too rare to need a hook.
    Result<Value> call_module(std::string_view module, std::string_view function, List arguments);

    /// The coroutine that C++ may use now.
    lua_State* state() const { return thread_; }
    /// Calls the function that lies under its arguments at the top of that stack, and leaves its results there.
    Status call_pushed(int argument_count, int result_count, const PartStore* part = nullptr);
    /// A pointer to a coroutine, which expires as the whole state is closed.
    std::shared_ptr<lua_State> share(lua_State* thread) const { return {is_open_, thread}; }

    /// While one exists, C++ calls Lua on the coroutine that has called C++.
    class ThreadScope {
    public:
        ThreadScope(Host& host, lua_State* thread) : host_(host), outer_(std::exchange(host.thread_, thread)) {}
        ThreadScope(const ThreadScope&) = delete;
        ThreadScope& operator=(const ThreadScope&) = delete;
        ~ThreadScope() { host_.thread_ = outer_; }

    private:
        Host& host_;
        lua_State* outer_;
    };

    void refresh_pointers();
    void note_draws(bool is_noting) { bridge_.notes_draws = is_noting ? 1 : 0; }
    const ScriptOptions& options() const { return options_; }
    /// See `ScriptOptions::files_hash`. It covers the fields and defaults of the game's C++ parts too.
    std::string files_hash() const;

    /// Takes the value that a hook has pushed.
    Value pop();

    /// The functions, entity members and native parts, for the runtime to build its tables from.
    Value describe_bindings();

    /// Notes that the store's arrays may have moved, so that its pointers are refreshed before Lua runs again.
    void mark_moved(ScriptStore& store);

    void print(std::string_view line) const;
    /// Whether `print` is ignored.
    bool is_quiet = false;

    /// For a debugger. It is called when the outermost call into Lua has ended.
    std::function<void()> on_return;
    /// While it is set, the watchdog does not count the time.
    std::atomic<bool> is_held = false;
    /// While it is set, the engine's functions may only read.
    bool is_looking = false;
    bool is_in_lua() const { return depth_ > 0; }

    void collect_garbage();
    /// The size of the Lua heap in bytes, garbage included.
    std::size_t heap_size() const;

private:
    struct Callable {
        const Function* function;
        /// The part that it is a method of, if any.
        const PartStore* part = nullptr;
        bool needs_entity = false;
    };

    static Host& of(Bridge* bridge) { return *static_cast<Host*>(bridge->host); }
    static int call_reentrant(lua_State* state);
    void connect_bridge();
    void write_line(std::string_view line) const;

    Result<Value> call(int function, Entity entity);
    Result<Value> get_field(int type, int field, Entity entity);
    Result<Value> set_field(int type, int field, Entity entity);
    Status check_handle(Entity entity, const PartStore* part) const;

    /// Writes a result or an error to the cells. Returns true for a result.
    bool set_result(Result<Value>&& result);
    void append_cells(const Value& value);
    Error take_error();

    World& world_;
    ScriptOptions options_;
    EntityLookup lookup_ = entity_lookup(world_);
    Bridge bridge_{};
    std::vector<Function> functions_;
    std::vector<Callable> callables_;
    List stack_;
    /// Owns the strings that the cells point to.
    Value result_;
    std::vector<BridgeCell> cells_;
    std::vector<ScriptStore*> moved_stores_;

    std::unique_ptr<lua_State, void (*)(lua_State*)> state_;
    /// Destroyed just before the state is closed.
    std::shared_ptr<bool> is_open_ = std::make_shared<bool>(true);
    /// The coroutine that hooks run on: the one that called into C++, if any.
    lua_State* thread_ = nullptr;
    // References in Lua's registry.
    int hooks_ = 0;
    int error_handler_ = 0;
    int depth_ = 0;
    bool inside_ffi_ = false;
    Watchdog watchdog_;
};

} // namespace cairn
