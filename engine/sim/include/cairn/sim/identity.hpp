#pragma once

#include <cairn/schema/value.hpp>

#include <set>

namespace cairn {

class AssetLibrary;
struct Settings;

/// Which game has written a save or a stored value. `save_folder` alone says so; the rest is for games that have none.
struct GameIdentity {
    std::string save_folder;
    std::string title;
    /// False if the title is only the name of the game's folder.
    bool is_titled = false;
    /// A hash of the path of the game's folder.
    std::string path_hash;
    /// The part types that its scripts declare.
    std::set<std::string> parts;

    /// The name of its folder among the player's data.
    std::string folder_name() const;

    /// As it is stored.
    Value to_value() const;

    /// Fails, naming both games, if `writer` is another game's `to_value`. Nil is accepted: older files name no game.
    Status check_same_game(const Value& writer) const;
};

GameIdentity identify_game(const Settings& settings, const AssetLibrary& assets);

} // namespace cairn
