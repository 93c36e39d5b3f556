#include "scene_change.hpp"

#include <cairn/api/by_name.hpp>
#include <cairn/assets/inventory.hpp>
#include <cairn/physics/ragdoll.hpp>
#include <cairn/scene/spawn.hpp>
#include <cairn/world/native_part.hpp>
#include <cairn/world/spawned_locals.hpp>

#include <algorithm>

namespace cairn {
namespace {

/// When each change of scene first ran, by its number. A rewind leaves it alone.
struct FirstSceneChanges {
    struct Run {
        std::int64_t tick = 0;
        /// Of the newest local entity then.
        std::uint64_t local_serial = 0;
    };

    std::map<int, Run> runs;
};

/// If a rollback has taken this change back, the local entities that were made after it belong to the new scene, and
/// nothing would make them again. Online that goes for those of the scene itself, which the spawn then takes as made.
std::vector<Entity> locals_of_new_scene(World& world, int number) {
    // After a wrong guess, the change may come a little earlier or later.
    constexpr std::int64_t max_shift = 60;
    auto& runs = world.ensure_service<FirstSceneChanges>().runs;
    std::vector<Entity> locals = world.entities.all(Side::local);
    const auto first = runs.find(number);
    if (first == runs.end() || !(world.rerunning || world.input.is_online()) ||
        std::abs(first->second.tick - world.tick) > max_shift) {
        FirstSceneChanges::Run& run = runs[number] = {world.tick};
        for (const Entity entity : locals) {
            run.local_serial = std::max(run.local_serial, world.entities.serial(entity));
        }
        return {};
    }
    std::erase_if(locals, [&](Entity entity) {
        const SpawnedLocals::Spawn* spawn = SpawnedLocals::find(world, entity);
        return world.entities.serial(entity) <= first->second.local_serial ||
               (spawn != nullptr && spawn->tick <= world.tick && world.deferred == nullptr);
    });
    return locals;
}

/// A FirstPersonController's camera cannot be its child, which would be hidden with the player's body.
void add_cameras(World& world, std::vector<Entity>& keep) {
    for (const Entity entity : std::vector(keep)) {
        const Result<Value> camera =
            world.entities.alive(entity) ? get(world, entity, "FirstPersonController.camera") : Value();
        if (camera && camera->get_if<Entity>() != nullptr) {
            keep.push_back(camera->as<Entity>());
        }
    }
}

} // namespace

Status replace_scene(World& world, const Value& description, std::vector<Entity> keep, int number) {
    add_cameras(world, keep);
    // What both scenes use must not be freed between them.
    const std::vector<LoadedAsset> held = loaded_assets(world.assets);
    std::set<std::int32_t> kept;
    const auto keep_all_under = [&](Entity entity) {
        if (world.entities.alive(entity)) {
            world.hierarchy.walk(entity, [&](Entity below) { return kept.insert(below.index).second; });
        }
    };
    std::ranges::for_each(keep, keep_all_under);
    std::ranges::for_each(locals_of_new_scene(world, number), keep_all_under);
    // A ragdoll's limbs are not its children either.
    for (const Entity entity : world.entities.all()) {
        const Limb* limb = store_of<Limb>(world).find(entity);
        if (limb != nullptr && world.entities.alive(limb->owner) && kept.contains(limb->owner.index)) {
            keep_all_under(entity);
        }
    }
    for (const Entity entity : keep) {
        const Entity parent = world.entities.alive(entity) ? world.hierarchy.parent(entity) : Entity();
        if (parent && !kept.contains(parent.index)) {
            if (Status moved = world.transforms.set_parent(entity, {}, /*keep_world=*/true); !moved) {
                return in_part(world, entity, "", std::move(moved.error()));
            }
        }
    }
    for (const Entity entity : world.entities.all()) {
        if (!kept.contains(entity.index)) {
            destroy(world, entity);
        }
    }
    CAIRN_TRY(finish_destruction(world));
    CAIRN_TRY(spawn(world, description));
    world.assets.drop_prefetched();
    return {};
}

} // namespace cairn
