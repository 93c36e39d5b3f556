// Carries a patch of a prefab or a scene file to the copies that an old save has of it. A save holds which entity each
// of a prefab's nodes became, and what the prefab said then.
#pragma once

#include <cairn/world/world.hpp>

namespace cairn {

void add_prefab_instances(World& world);

/// For the copies that exist now, which something else will patch.
void forget_prefab_instances(World& world);

/// After a load: applies what has changed in each prefab, wherever play left a copy as the prefab had it. It adds new
/// entities and parts, and starts them. What cannot be applied gets a warning.
void patch_prefab_instances(World& world);

} // namespace cairn
