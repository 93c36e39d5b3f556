#pragma once

#include <cairn/state/saved_world.hpp>

namespace cairn {

/// Patches the built-in parts of what play has made. It cannot wait until after the load, as the rest of a prefab's
/// patch does, because a part does not start if it names an asset, a layer, a bus or a clip that is gone.
///
/// Returns the entities that went together with their assets. They have lost those parts, and must be destroyed after
/// the load.
std::vector<Entity> patch_built_in_parts(World& world, SavedWorld& saved);

} // namespace cairn
