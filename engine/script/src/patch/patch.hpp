#pragma once

#include "start.hpp"

namespace cairn {

/// The handles and IDs that a start is to give out, in order, so that they are those of a save.
struct StartPlan {
    std::vector<Entities::Planned> entities;
    Entities::Pool later_entities;
    std::vector<std::uint64_t> assets;
    std::uint64_t asset_count = 0;
};

/// A start that has just been run. Unlike the record, its state has the made assets whole.
struct FreshStart {
    Start record;
    GameState state;
};

/// Starts the game's present files in a world of their own, with what reached an earlier start. The plan may be null.
using StartAgain =
    std::function<Result<FreshStart>(const Start& earlier, const GameState& earlier_state, const StartPlan* plan)>;

/// Makes an untrusted save into one of the game as it is now, and `start` into the start that it now grows from.
Status patch_save(World& world, GameState& saved, Start& start, const StartAgain& start_again);

/// The default of each field that the game's own part types have.
Value field_defaults(const World& world);

/// After a load: gives a field its new default where it has the old one. The entities of the start have been patched.
Status patch_defaults(World& world, const Value& old_defaults, const Start& start);

} // namespace cairn
