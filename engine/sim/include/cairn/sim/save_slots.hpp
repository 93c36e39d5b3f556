#pragma once

#include <cairn/state/snapshot.hpp>

// The saves in a game's own folder.
namespace cairn {

inline constexpr std::string_view save_extension = ".save";

class Storage;

void add_save_slots(World& world);

/// Which saves another thread writes while the game goes on. Their `on_saved` then comes in a later tick.
enum class BackgroundSaves {
    none,
    /// Those whose outcome no part listens for, so that the time which they take changes nothing.
    unobserved,
    all,
};

/// `finish_writing` must then be called before the world is destroyed.
void set_background_saves(World& world, BackgroundSaves which);

/// Waits until every save that has been started is on the disk, or has failed.
void finish_writing(World& world);
/// Call it when the world has taken a host's state. Until a slot is loaded, a save first copies what it would replace.
void protect_own_saves(World& world);

/// The bytes of a save that is undamaged and this game's own. For a `Storage::Query`.
Result<std::string> read_save(const Storage& storage, const std::string& file);

/// Fails if the file is another game's save, which this one may neither replace nor delete. For a `Storage::Query`.
Status check_own_save(const Storage& storage, const std::string& file);

/// Writes a save at once, and tells no part. Returns why it failed, or an empty string.
std::string write_slot(World& world, const std::string& slot, const Value& info, const Snapshot& snapshot);

Status request_save(World& world, const std::string& slot, Value info);

/// Returns why the slot cannot be loaded, or nothing if it will be. If loading then fails, the game gets
/// `on_load_failed`, or with `must_load` the step fails.
Result<std::optional<std::string>> request_load(World& world, const std::string& slot, bool must_load = false);

/// `shut_down_world`, and the saves that the parts request as they shut down. Those hold the world as the last tick
/// left it, with what the saving parts' own `shutdown` changed.
Status end_game(World& world);

} // namespace cairn
