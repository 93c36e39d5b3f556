// A patch may delete or rename an asset that the entities in a save still name. They could not be loaded so.
#pragma once

#include "part_rows.hpp"

namespace cairn {

/// The ID of an asset that one of these parts needs and the game lacks.
std::optional<std::string> find_gone_asset(World& world, std::span<const PartRows::Row> rows);

void warn_of_gone_asset(World& world, const SavedWorld::Node& node, const std::string& id);

/// For the copies of prefabs that play has made. A field that names such an asset becomes what the prefab now says. An
/// entity that the prefab no longer has loses its built-in parts, and is returned, to be destroyed after the load.
std::vector<Entity> replace_gone_assets(World& world, SavedWorld& saved);

} // namespace cairn
