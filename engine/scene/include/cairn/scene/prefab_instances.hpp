// Carries a patch of a prefab or a scene file to the copies that an old save has of it. A save holds which entity each
// of a prefab's nodes became, and what the prefab said then.
#pragma once

#include <cairn/assets/asset.hpp>
#include <cairn/world/world.hpp>

namespace cairn {

void add_prefab_instances(World& world);

/// For the copies that exist now, which something else will patch.
void forget_prefab_instances(World& world);

struct PrefabChanges {
    struct Change {
        Entity entity;
        /// What its prefab says of it now. Nil if that no longer has it.
        Value description;
    };

    std::map<std::int32_t, Change> by_index;
    /// What the changed prefabs need, so that no model file is read more than once.
    std::vector<Asset<void>> held;
};

/// Before a load: the entities of an untrusted save that a patch has changed. `systems` is that of the `SavedWorld`.
PrefabChanges find_prefab_changes(World& world, const Value& systems);

/// After a load: applies what has changed in each prefab, wherever play left a copy as the prefab had it. It adds new
/// entities and parts, and starts them. What cannot be applied gets a warning.
void patch_prefab_instances(World& world);

} // namespace cairn
