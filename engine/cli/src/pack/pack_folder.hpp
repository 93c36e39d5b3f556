#pragma once

#include <cairn/core/error.hpp>

#include <filesystem>
#include <functional>

// A packed game's folder, in which the user may have files of their own.
namespace cairn {

/// The entry of a pack that lists what was put into `lib` and `licenses` beside it.
inline constexpr std::string_view shipped_entry = "shipped";

/// Fails unless the folder is missing, empty or a packed game.
Status check_pack_folder(const std::filesystem::path& out);

/// Writes the pack to `path`, with `shipped` as its `shipped_entry`.
using WritePack = std::function<Status(const std::string& shipped, const std::filesystem::path& path)>;

/// Moves the pack, the player, its libraries and their licences into the folder, once all of them are written. Over an
/// earlier pack, it replaces or removes only the files that were shipped with that pack and are unchanged.
Status write_pack_folder(const std::filesystem::path& out, const WritePack& write_pack);

} // namespace cairn
