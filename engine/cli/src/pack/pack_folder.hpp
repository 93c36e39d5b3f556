#pragma once

#include <cairn/core/error.hpp>

#include <filesystem>
#include <functional>

// A packed game's folder, in which the user may have files of their own.
namespace cairn {

/// What plays a pack on one system.
struct Player {
    /// Has its libraries and their licences, as they are shipped.
    std::filesystem::path kit;
    /// In the packed folder.
    std::string name;
    std::filesystem::path program;
    /// If not empty, it is written in place of a copy of `program`.
    std::string contents;
};

/// The entry of a pack that lists the libraries and licences that were put beside it.
inline constexpr std::string_view shipped_entry = "shipped";

/// Fails unless the folder is missing, empty or a game that was packed for the same system.
Status check_pack_folder(const std::filesystem::path& out, const Player& player);

/// Writes the pack to `path`, with `shipped` as its `shipped_entry`.
using WritePack = std::function<Status(const std::string& shipped, const std::filesystem::path& path)>;

/// Moves the pack, the player, its libraries and their licences into the folder, once all of them are written. Over an
/// earlier pack, it replaces or removes only the files that were shipped with that pack and are unchanged.
Status write_pack_folder(const std::filesystem::path& out, const Player& player, const WritePack& write_pack);

} // namespace cairn
