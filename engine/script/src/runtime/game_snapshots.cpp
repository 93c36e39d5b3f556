#include "game_snapshots.hpp"

#include "heap/lua_state.hpp"
#include "host.hpp"

#include <cairn/script/local_handles.hpp>
#include <cairn/sim/game_requests.hpp>
#include <cairn/state/save.hpp>

#include <lua.hpp>

namespace cairn {
namespace {

struct GameSnapshot {
    SharedSnapshot whole;
    std::shared_ptr<const LuaSnapshot> lua;
};

struct StagedRestore {
    LuaRef userdata;
    const GameSnapshot* snapshot = nullptr;
    LuaRef timer;
};

/// The bytes that snapshots have taken outside Lua since its collector last finished a cycle for them.
struct CollectorDebt {
    std::size_t bytes = 0;
};

/// The collector cannot see that memory, so it is given a cycle's work, in steps, whenever there is much of it.
void hasten_collector(World& world, std::size_t snapshot_bytes) {
    constexpr std::size_t most_bytes = 16U << 20U;
    CollectorDebt& debt = world.ensure_service<CollectorDebt>();
    const Host& host = Host::of(world);
    debt.bytes += snapshot_bytes;
    if (debt.bytes > std::max(most_bytes, host.heap_size()) &&
        lua_gc(host.state(), LUA_GCSTEP, static_cast<int>(snapshot_bytes / 1024)) != 0) {
        debt.bytes = 0;
    }
}

Status push_new_snapshot(World& world) {
    auto taken = LuaState::of(world).take_games_snapshot();
    CAIRN_TRY(taken);
    lua_State* state = Host::of(world).state();
    const auto* snapshot = new (lua_newuserdata(state, sizeof(GameSnapshot)))
        GameSnapshot{std::move(taken->first), std::move(taken->second)};
    if (luaL_newmetatable(state, "snapshot") != 0) {
        lua_pushcfunction(state, [](lua_State* collecting) {
            *static_cast<GameSnapshot*>(lua_touserdata(collecting, 1)) = {};
            return 0;
        });
        lua_setfield(state, -2, "__gc");
    }
    lua_setmetatable(state, -2);
    lj::push(state, snapshot->lua->anchor.get());
    lua_setfenv(state, -2);
    snapshot->lua->anchor = {};
    hasten_collector(world, new_bytes_in(*snapshot->whole) + snapshot->lua->image.size());
    return {};
}

Result<std::string> bytes_of(const GameSnapshot& snapshot) {
    prepare_to_save(*snapshot.whole);
    return save_snapshot(*snapshot.whole, {.compressed = false});
}

} // namespace

int request_games_snapshot(World& world, lua_State* state) {
    const auto take = [&world, fill = LuaState::of(world).hold(lj::at(state, 1))]() -> Status {
        CAIRN_TRY(push_new_snapshot(world));
        lua_State* filling = Host::of(world).state();
        lj::push(filling, fill.get());
        lua_pushnumber(filling, static_cast<double>(world.tick));
        lua_pushvalue(filling, -3);
        lua_remove(filling, -4);
        return Host::of(world).call_pushed(2, 0);
    };
    request_after_tick(world, take, Repeatable::yes);
    return 0;
}

int push_snapshot_bytes(World& world, lua_State* state) {
    const Host::ThreadScope scope(Host::of(world), state);
    const Result<std::string> bytes = bytes_of(*static_cast<const GameSnapshot*>(lua_touserdata(state, 1)));
    const std::string& text = bytes ? *bytes : bytes.error().message;
    if (!bytes) {
        lua_pushnil(state);
    }
    lua_pushlstring(state, text.data(), text.size());
    return bytes ? 1 : 2;
}

int stage_games_restore(World& world, lua_State* state) {
    const LuaState& lua = LuaState::of(world);
    world.add_service<StagedRestore>(lua.hold(lj::at(state, 1)),
                                     static_cast<const GameSnapshot*>(lua_touserdata(state, 1)),
                                     lua.hold(lj::at(state, 2)));
    return 0;
}

Status request_games_restore(World& world, std::optional<std::string> bytes, std::vector<InputRecord> inputs) {
    if (const Result<Value> info = bytes ? save_info(*bytes) : Value(); !info) {
        return fail("the snapshot {}", info.error().message);
    }
    const auto restore = [&world, staged = std::exchange(*world.service<StagedRestore>(), {}), bytes = std::move(bytes),
                          runs_again = !inputs.empty()] {
        LuaState& lua = LuaState::of(world);
        const std::uint64_t last_serial = world.entities.shared_pool().last_serial;
        const Status restored = lua.restore_games_snapshot(
            [&]() -> Status {
                if (!bytes && staged.snapshot->lua->code_revision == lua.code_revision) {
                    return rewind(world, *staged.snapshot->whole);
                }
                const Result<std::string> saved = bytes ? *bytes : bytes_of(*staged.snapshot);
                CAIRN_TRY(saved);
                return restore_world(world, *saved);
            },
            staged.timer.get());
        // Ticks that run again at once spawn the same entities, as a rule.
        const bool has_undone_spawns = !runs_again && world.entities.shared_pool().last_serial < last_serial;
        return restored && has_undone_spawns ? forget_later_handles(world, /*with_variables=*/true) : restored;
    };
    return request_restore(world, restore, std::move(inputs));
}

} // namespace cairn
