#pragma once

#include <cairn/world/world.hpp>

namespace cairn {

/// Makes the entity, parts and children that `description` holds (see docs/scenes.md), then runs every `init`.
/// After an error, what was made is destroyed.
Result<Entity> spawn(World& world, Value description);

using Report = std::function<void(Error)>;

/// Reports every error that spawning `description` would meet, short of running a script's `init`. An entity's name
/// that it does not hold is not checked. It leaves destroyed entities behind.
void check_description(World& world, Value description, const Report& report);

/// Fails if the scene with that ID would contain itself, were the description put into it.
Status check_fits_in_scene(AssetLibrary& assets, const Value& description, const std::string& id);

/// The key by which `spawn_leniently` lets its caller number the entities of a description.
inline constexpr const char* label_key = "$label";

struct LabelledEntity {
    Entity entity;
    /// Zero for one that has none, as those in a prefab.
    int label = 0;
};

/// For an editor: makes all that can be made of a description, parents first, and reports each error. Scripted parts
/// are not started.
std::vector<LabelledEntity> spawn_leniently(World& world, Value description, const Report& report);

/// Adds a part by its name, with `fields` (a map, or nil) over its defaults, and runs its `init`.
Status add_part(World& world, Entity entity, std::string_view name, Value fields);

/// Whether a field of this type may hold one of a script's tables.
inline bool may_hold_table(const Type& type) {
    return type.kind == Kind::any || type.kind == Kind::list || type.kind == Kind::map;
}

/// A world's service that copies the tables in scripted parts' fields for `clone`, since only the script can keep their
/// shape.
struct TableCloner {
    std::function<Status(std::span<const Entity> originals, std::span<const Entity> clones)> copy;
};

/// Copies an entity and all under it, with the persistent fields of their parts, then runs every `init`.
Result<Entity> clone(World& world, Entity original);

/// Online, after a rewind: notes that the local entities which shared code made in later ticks may not be made again.
void take_back_later_spawns(World& world);
/// Once those ticks have run again: destroys the ones that were not.
void destroy_unrepeated_spawns(World& world);
/// After going back for good: destroys the local entities that shared code made in later ticks.
void destroy_later_spawns(World& world);

} // namespace cairn
