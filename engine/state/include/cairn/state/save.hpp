#pragma once

#include <cairn/state/snapshot.hpp>

namespace cairn {

struct SaveOptions {
    bool compressed = true;
    /// The game's own label, which `save_info` gives without loading.
    Value info;
    /// Which game has written it.
    Value game;
};

/// The whole world as bytes, between ticks. See docs/saves.md.
Result<std::string> save_world(World& world, const SaveOptions& options = {});
/// The same of a snapshot. After `prepare_to_save`, on any thread.
Result<std::string> save_snapshot(const Snapshot& snapshot, const SaveOptions& options = {});

/// Fails if the bytes are no save, are damaged or are from a newer version.
Result<Value> save_info(std::string_view bytes);

/// `SaveOptions::game`, which is nil in a save of the first format. Fails as `save_info` does.
Result<Value> game_of_save(std::string_view bytes);

/// The first bytes of every save.
inline constexpr std::string_view save_magic = "CAIRNSAV";

/// A world's service that fits each save to the game as it is now. The scripts provide it.
struct SaveUpgrader {
    /// Before anything is taken down.
    std::function<Status(SavedWorld& saved)> before;
    /// The entity in the save that stands for one of the world's, if that has another handle there. Otherwise none.
    std::function<Entity(Entity)> counterpart;
    /// After the world has been loaded.
    std::function<Status()> after;
};

/// Replaces all the shared state of the world, between ticks. After an error the world is as it was. A local entity
/// stays under the loaded entity that has its parent's handle, or else is destroyed. No part is told of the load.
Status restore_world(World& world, std::string_view bytes);

/// `restore_world`, then every part's `on_load`.
Status load_world(World& world, std::string_view bytes);

/// Calls `handler` on every running part that has it, in the order of updating. With a `side`, only on its parts.
Status broadcast(World& world, std::string_view handler, std::span<const Value> arguments,
                 std::optional<Side> side = {});

/// The setter of a property that is part of the game's state, such as gravity, or else null. One whose setter has an
/// effect below `writes`, or is a `player_option`, is neither hashed nor saved.
const Function* persistent_setter(const Function& getter, std::span<const Function> functions);

} // namespace cairn
