#pragma once

#include <cairn/terrain/terrain.hpp>

// A Terrain's `_edits` field is only a fingerprint, so hashing and cloning stay cheap. The edits that it identifies are
// found on another terrain, or in the save that is being loaded.

namespace cairn {

/// Adds the hooks that save, load and rewind terrain edits.
void add_terrain_save_hooks(World& world);

Field edits_field();

/// Gives the terrain's height field the edits whose fingerprint was assigned to `_edits`, or during a rewind the
/// snapshot's.
Status apply_requested_edits(const Self& self, Terrain& terrain);

/// During a load or a rewind, caches the height field of a terrain that shuts down, for reuse by one that starts.
/// Building a large one takes seconds.
void cache_height_field(World& world, std::shared_ptr<HeightField> height_field);
/// Removes and returns a cached height field of this heightmap. Null if there is none.
std::shared_ptr<HeightField> take_cached_height_field(World& world, const Heightmap& map);

} // namespace cairn
