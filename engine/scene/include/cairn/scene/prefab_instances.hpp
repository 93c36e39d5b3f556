// Carries a patch of a prefab or a scene file to the copies that an old save has of it. A save holds which entity each
// of a prefab's nodes became, and what the prefab said then.
#pragma once

#include <cairn/world/world.hpp>

namespace cairn {

void add_prefab_instances(World& world);

/// For the copies that exist now, which something else will patch.
void forget_prefab_instances(World& world);

struct PrefabChange {
    Entity entity;
    /// What its prefab said of it, and says now. That is nil if the prefab no longer has it.
    Value old;
    Value fresh;
};

/// By the entity's index.
using PrefabChanges = std::map<std::int32_t, PrefabChange>;

/// Before a load: the entities of an untrusted save that a patch has changed. `systems` is that of the `SavedWorld`.
PrefabChanges find_prefab_changes(World& world, const Value& systems);

/// A saved field after the change from one description of its part to another. One that may name an entity is left as
/// it is.
Value patched_before_load(const Field& field, const Value& old_fields, const Value& fresh_fields, const Value& saved);

/// After a load: applies what has changed in each prefab, wherever play left a copy as the prefab had it. It adds new
/// entities and parts, and starts them. What cannot be applied gets a warning.
void patch_prefab_instances(World& world);

} // namespace cairn
