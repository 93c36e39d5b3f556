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

/// What the runtime needs of the engine beyond what games see. Their names start with `runtime.`.
std::vector<Function> runtime_functions();
std::vector<Function> flow_functions();

/// One world's Lua state, and the traffic in both directions.
///
/// Lua calls C++ through the FFI, which LuaJIT compiles into its traces. Such a call must not come back into Lua, so
/// functions that run parts go through an ordinary C function instead. C++ calls Lua through a few hooks.
class Host {
public:
    /// In the order of the list that lua/cairn/hooks.lua returns.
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
        ask
    };

    Host(World& world, ScriptOptions options);
    ~Host();

    static Host& of(const World& world) { return *world.service<Host>(); }

    Status boot();

    /// Runs a hook with some numbers, and with `payload` waiting in the cells. `who` is named if it never returns.
    Status enter(Hook hook, std::initializer_list<double> numbers, const Value& payload = {},
                 const PartStore* who = nullptr);

    /// Calls a function of one of the runtime's modules, for what is too rare to have a hook.
    Result<Value> ask(std::string_view module, std::string_view function, List arguments);

    /// Takes the value that a hook has pushed.
    Value pop();

    /// The functions, entity members and native parts, for the runtime to build its tables from.
    Value catalog();

    /// Notes that the store's arrays may have moved, so that Lua is told before it runs again.
    void moved(ScriptStore& store);

    void print(std::string_view line) const;

    void collect_garbage();
    /// Garbage included.
    std::size_t bytes_held() const;

private:
    struct Callable {
        const Function* function;
        /// The part that it is a method of, if any.
        const PartStore* part = nullptr;
        bool needs_entity = false;
    };

    static Host& of(Bridge* bridge) { return *static_cast<Host*>(bridge->host); }
    static int reenter(lua_State* state);
    void connect_bridge();
    void renew_pointers();

    Result<Value> call(int function, Entity entity);
    Result<Value> get_field(int type, int field, Entity entity);
    Result<Value> set_field(int type, int field, Entity entity);
    Status check_handle(Entity entity, const PartStore* part) const;

    /// Leaves a result or an error in the cells. True for a result.
    bool reply(Result<Value>&& result);
    void add_cells(const Value& value);
    Error take_error();

    World& world_;
    ScriptOptions options_;
    EntityLookup lookup_ = entity_lookup(world_);
    Bridge bridge_{};
    std::vector<Function> functions_;
    std::vector<Callable> callables_;
    List stack_;
    /// What the cells' texts point into.
    Value replied_;
    std::vector<BridgeCell> cells_;
    std::vector<ScriptStore*> moved_;

    std::unique_ptr<lua_State, void (*)(lua_State*)> state_;
    /// The coroutine that hooks run on: the one that called into C++, if any.
    lua_State* thread_ = nullptr;
    int hooks_ = 0;
    int depth_ = 0;
    bool inside_ffi_ = false;
    Watchdog watchdog_;
};

} // namespace cairn
