// The functions of `bridge.heap`, which need Lua's values themselves and not their data.
#include "lua_state.hpp"

#include "runtime/game_snapshots.hpp"
#include "runtime/host.hpp"

#include <lua.hpp>

#include <ranges>

namespace cairn {
namespace {

World& world_of(lua_State* state) {
    return *static_cast<World*>(lua_touserdata(state, lua_upvalueindex(1)));
}

std::string_view text_at(lua_State* state, int index) {
    return lj::at(state, index).as<lj::String>()->text();
}

/// `(chunk, file, source)`
int add_chunk(lua_State* state) {
    LuaState& lua = LuaState::of(world_of(state));
    lua.code.add(lua.hold(lj::at(state, 1)), std::string(text_at(state, 2)), text_at(state, 3));
    return 0;
}

/// `(file)`, whose top level is about to declare its variables anew.
int begin_file(lua_State* state) {
    LuaState::of(world_of(state)).images.forget_variables(text_at(state, 1));
    return 0;
}

/// `()`, when a file has run for the first time.
int end_file(lua_State* state) {
    const Host::ThreadScope scope(Host::of(world_of(state)), state);
    LuaState::of(world_of(state)).extend_start();
    return 0;
}

/// `()`, before `math.random` draws.
int note_draw(lua_State* state) {
    constexpr int most_levels = 6;
    World& world = world_of(state);
    LuaState& lua = LuaState::of(world);
    std::uint64_t place = 0;
    lua_Debug frame{};
    for (int level = 1; level <= most_levels && lua_getstack(state, level, &frame) != 0; ++level) {
        lua_getinfo(state, "fl", &frame);
        const FunctionInfo* info = lua.code.find(*lj::at(state, -1).as<lj::Function>());
        lua_pop(state, 1);
        if (info != nullptr && static_cast<std::size_t>(frame.currentline - 1) < info->chunk->lines.size()) {
            place = place * 31 + info->chunk->lines[frame.currentline - 1];
        }
    }
    if (world.access != Access::local) {
        Host::of(world).note_draws(lua.start_inputs->note_draw(world, place));
    }
    return 0;
}

/// `(function)`, which is called as local code, as `defer` says. Returns its error, if it has run and failed.
int defer_call(lua_State* state) {
    World& world = world_of(state);
    const Host::ThreadScope scope(Host::of(world), state);
    const Status called = defer(world, [&world, function = LuaState::of(world).hold(lj::at(state, 1))] {
        const AccessScope access(world, Access::local);
        lj::push(Host::of(world).state(), function.get());
        return Host::of(world).call_pushed(0, 0);
    });
    Host::of(world).refresh_pointers();
    lua_pushstring(state, called ? nullptr : summarize(called.error()).c_str());
    return 1;
}

/// `(closure)`
int push_saved_state(lua_State* state) {
    lj::push(state, saved_state_of(*lj::at(state, 1).as<lj::Function>()));
    return 1;
}

/// The code hashes of a timer's function, and for a coroutine whose function only calls another, of that one too.
std::vector<std::uint64_t> entry_points(const LuaState& lua, lj::Word runs) {
    std::vector<const FunctionInfo*> functions;
    if (runs.tag() == lj::Tag::function) {
        functions.push_back(lua.code.find(*runs.as<lj::Function>()));
    } else if (const lj::Thread& thread = *runs.as<lj::Thread>(); thread.status == LUA_YIELD) {
        std::vector<lj::Word> words(thread.stack, thread.top);
        std::vector<StackFrame> frames;
        for (const StackFrame& frame : lua.stacks.read(lua.code, words, frames) ? frames : std::span<StackFrame>()) {
            if (functions.empty() ||
                (functions.size() == 1 && functions[0] != nullptr && functions[0]->bytecode.call_count() == 1)) {
                functions.push_back(frame.info);
            }
        }
    }
    std::erase(functions, nullptr);
    return {std::from_range, std::views::transform(functions, [](const FunctionInfo* info) {
                return info->chunk->description->functions[info->number].code_hash;
            })};
}

/// `(old, new, body)`: whether a new timer's function or coroutine, which started with `body`, runs an old one's code.
int runs_same_code(lua_State* state) {
    const LuaState& lua = LuaState::of(world_of(state));
    const std::vector<std::uint64_t> old = entry_points(lua, lj::at(state, 1));
    std::vector<std::uint64_t> fresh = entry_points(lua, lj::at(state, 2));
    fresh.append_range(entry_points(lua, lj::at(state, 3)));
    const bool is_same =
        lua_type(state, 1) == lua_type(state, 2) && std::ranges::find_first_of(old, fresh) != old.end();
    lua_pushboolean(state, is_same ? 1 : 0);
    return 1;
}

} // namespace

void push_heap_functions(lua_State* state, World& world) {
    constexpr std::array functions{
        luaL_Reg{"add_chunk", add_chunk},
        luaL_Reg{"begin_file", begin_file},
        luaL_Reg{"end_file", end_file},
        luaL_Reg{"note_draw", note_draw},
        luaL_Reg{"defer", defer_call},
        luaL_Reg{"saved_state_of", push_saved_state},
        luaL_Reg{"runs_same_code", runs_same_code},
        luaL_Reg{"request_snapshot",
                 [](lua_State* called) { return request_games_snapshot(world_of(called), called); }},
        luaL_Reg{"snapshot_bytes", [](lua_State* called) { return push_snapshot_bytes(world_of(called), called); }},
        luaL_Reg{"stage_restore", [](lua_State* called) { return stage_games_restore(world_of(called), called); }},
        luaL_Reg{},
    };
    lua_newtable(state);
    lua_pushlightuserdata(state, &world);
    luaL_setfuncs(state, functions.data(), 1);
}

} // namespace cairn
