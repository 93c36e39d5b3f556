// `cairn.snapshot` and `cairn.restore`. To Lua a snapshot's native half is a userdata, which owns it.
#pragma once

#include <cairn/world/world.hpp>

struct lua_State;

namespace cairn {

/// `(fill)`: after the tick, `fill` gets the tick and the userdata.
int request_games_snapshot(World& world, lua_State* state);

/// `(userdata)`: returns its bytes, or nil and the reason.
int push_snapshot_bytes(World& world, lua_State* state);

/// `(userdata, timer)`: either may be nil. They are for the next `request_games_restore`, which takes only data.
int stage_games_restore(World& world, lua_State* state);

/// `bytes` stand in for a userdata.
Status request_games_restore(World& world, std::optional<std::string> bytes, std::vector<InputRecord> inputs);

} // namespace cairn
