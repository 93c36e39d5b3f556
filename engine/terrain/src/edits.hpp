#pragma once

#include <cairn/terrain/terrain.hpp>

// A Terrain's `_edits` field is only a fingerprint, so hashing and cloning stay cheap. What it stands for is found on
// another terrain, or in the save that is being loaded.

namespace cairn {

/// Adds the keeper.
void add_terrain_edits(World& world);

Field edits_field();

/// Gives the terrain's relief the edits that its field was set to.
Status fetch_edits(World& world, Terrain& terrain);

/// While a save is loaded, the reliefs of the terrains that go are kept for those that come, since measuring a large
/// one takes seconds.
void set_aside(World& world, std::shared_ptr<Relief> relief);
/// Null if there is none of this heightmap.
std::shared_ptr<Relief> take_back(World& world, const Heightmap& map);

} // namespace cairn
