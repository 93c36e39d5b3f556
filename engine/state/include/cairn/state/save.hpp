#pragma once

#include <cairn/world/world.hpp>

namespace cairn {

struct SaveOptions {
    /// Compressed, and with the assets that the game has made, for another process to load.
    bool for_disk = true;
    /// The game's own label, which `save_info` gives without loading.
    Value info;
    /// Which game has written it.
    Value game;
};

/// The whole world as bytes, between ticks. It warns, once for each cause, of what cannot be saved. See docs/saves.md.
Result<std::string> save_world(World& world, const SaveOptions& options = {});

/// Fails if the bytes are no save, are damaged or are from a newer version.
Result<Value> save_info(std::string_view bytes);

/// `SaveOptions::game`, which is nil in a save of the first format. Fails as `save_info` does.
Result<Value> game_of_save(std::string_view bytes);

/// The first bytes of every save.
inline constexpr std::string_view save_magic = "CAIRNSAV";

/// Replaces all that the world holds, between ticks, and runs no script. After an error the world is as it was.
Status restore_world(World& world, std::string_view bytes);

/// `restore_world`, then every part's `on_load`.
Status load_world(World& world, std::string_view bytes);

/// Calls `handler` on every running part that has it, in the order of updating.
Status broadcast(World& world, std::string_view handler, std::span<const Value> arguments);

/// The setter of a property that is part of the game's state, such as gravity, or else null. One whose setter has an
/// effect below `writes` is neither hashed nor saved.
const Function* persistent_setter(const Function& getter, std::span<const Function> functions);

} // namespace cairn
