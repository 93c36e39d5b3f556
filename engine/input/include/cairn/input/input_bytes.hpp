#pragma once

#include <cairn/core/bytes.hpp>
#include <cairn/input/online_input.hpp>

namespace cairn {

/// A record as what differs from the one before: a single byte if nothing does. Later versions must read it.
void put_input(ByteWriter& out, const InputRecord& before, const InputRecord& now);
InputRecord get_input(ByteReader& in, const InputRecord& before);

/// The same for one player of an online game, and for all of them. Input past the limits is refused.
void put_player(ByteWriter& out, const PlayerInput& before, const PlayerInput& now);
PlayerInput get_player(ByteReader& in, const PlayerInput& before);
void put_online(ByteWriter& out, const OnlineInput& before, const OnlineInput& now);
OnlineInput get_online(ByteReader& in, const OnlineInput& before);

} // namespace cairn
