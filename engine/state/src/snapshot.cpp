#include "snapshot_data.hpp"

#include <cairn/assets/inventory.hpp>
#include <cairn/state/save.hpp>
#include <cairn/world/doomed_locals.hpp>

#include <algorithm>
#include <ranges>

namespace cairn {
namespace {

/// The properties that are part of the game's state, which take some time to pick out.
struct PersistentProperties {
    std::size_t function_count = 0;
    std::vector<Snapshot::Property> all;
};

Result<std::vector<Snapshot::Property>> read_properties(World& world) {
    auto* known = world.service<PersistentProperties>();
    if (known == nullptr || known->function_count != world.functions.size()) {
        known = &world.add_service<PersistentProperties>(world.functions.size());
        for (const Function& getter : world.functions) {
            if (const Function* setter = persistent_setter(getter, world.functions)) {
                known->all.push_back({&getter, setter});
            }
        }
    }
    const AccessScope scope(world, Access::shared);
    std::vector<Snapshot::Property> properties = known->all;
    for (Snapshot::Property& property : properties) {
        Result<Value> value = property.getter->invoke({world, {}}, {});
        CAIRN_TRY(value);
        property.value = std::move(*value);
    }
    return properties;
}

Result<std::shared_ptr<const SystemSnapshot>> snapshot_system(World& world, const SaveHooks& hooks) {
    if (hooks.snapshot != nullptr) {
        return hooks.snapshot(world);
    }
    if (hooks.save == nullptr) {
        return nullptr;
    }
    return hooks.save(world).transform([](Value&& saved) { return std::make_shared<ValueSnapshot>(std::move(saved)); });
}

Result<Snapshot> capture(World& world, bool is_start) {
    CAIRN_TRY(check_between_ticks(world));
    Snapshot snapshot{world.tick, world.game_ticks, world.dt, world.random, world.input.records};
    snapshot.systems.reserve(world.save_hooks.size());
    for (const SaveHooks& hooks : world.save_hooks) {
        auto state = !is_start || hooks.add_from_start != nullptr || hooks.patch != nullptr
                         ? snapshot_system(world, hooks)
                         : nullptr;
        CAIRN_TRY(state);
        snapshot.systems.push_back({hooks.name, std::move(*state)});
    }
    if (!is_start) {
        snapshot.entities = EntityTracker::of(world).refresh();
    }
    snapshot.parts.reserve(world.parts.registered().size());
    for (const auto& store : world.parts.registered()) {
        snapshot.parts.push_back({store.get(), store->layout(), store->values(/*is_repeated=*/!is_start)});
    }
    snapshot.timers = world.timers.all();
    auto properties = read_properties(world);
    CAIRN_TRY(properties);
    snapshot.properties = std::move(*properties);
    snapshot.made_assets = snapshot_made_assets(world.assets);
    return snapshot;
}

/// A local entity ends with its parent, whether that is destroyed or turns out never to have been made.
Status destroy_orphans(World& world, const EntityTable& target) {
    DoomedLocals* doomed = DoomedLocals::for_guess(world);
    for (const Entity entity : world.entities.all(Side::local)) {
        if (const Entity parent = world.hierarchy.parent(entity); parent && !parent.is_local() && !target.has(parent)) {
            if (doomed != nullptr) {
                doomed->add(entity, /*loses_parent=*/true);
            } else {
                const AccessScope scope(world, Access::local);
                destroy(world, entity);
            }
        }
    }
    return finish_destruction(world);
}

/// Passes a system's snapshot to one of its rewinding hooks or, if it has none, to the loading hook in its place.
Status rewind_systems(World& world, const Snapshot& snapshot,
                      Status (*SaveHooks::*in_place)(World&, const SystemSnapshot&),
                      Status (*SaveHooks::*loading)(World&, const SavedState&)) {
    for (const auto& [hooks, system] : std::views::zip(world.save_hooks, snapshot.systems)) {
        if (hooks.snapshot != nullptr && in_place != nullptr && hooks.*in_place != nullptr) {
            CAIRN_TRY((hooks.*in_place)(world, *system.state));
        } else if (hooks.snapshot == nullptr && system.state && loading != nullptr && hooks.*loading != nullptr) {
            CAIRN_TRY((hooks.*loading)(world, {static_cast<const ValueSnapshot&>(*system.state).value, true}));
        }
    }
    return {};
}

Status start_added_parts(World& world, std::span<const Snapshot::Parts> changed) {
    std::vector<NewPart> added;
    for (const Snapshot::Parts& parts : changed) {
        parts.store->each_slot(Side::shared, [&](PartStore::Slot slot) {
            if (parts.store->stage(slot) == PartStore::Stage::created) {
                added.push_back({parts.store->owner(slot), parts.store});
            }
        });
    }
    std::ranges::sort(added, {}, [&](const NewPart& part) {
        return std::tuple(world.entities.serial(part.entity), part.store->traits().order,
                          std::string_view(part.store->name()));
    });
    return start_parts(world, added);
}

Status rewind_world(World& world, const Snapshot& snapshot) {
    // A type that was declared after the snapshot had no parts then.
    std::vector<Snapshot::Parts> all = snapshot.parts;
    for (const auto& store : world.parts.registered().subspan(all.size())) {
        all.push_back({store.get(), std::make_shared<PartStore::Layout>(), store->values(/*is_repeated=*/true)});
    }
    // What both worlds use must not be freed between them.
    const bool changes_parts =
        std::ranges::any_of(all, [](const Snapshot::Parts& parts) { return parts.store->layout() != parts.layout; });
    const std::vector<Asset<void>> held = changes_parts ? hold_loaded_assets(world.assets) : std::vector<Asset<void>>();

    CAIRN_TRY(rewind_systems(world, snapshot, &SaveHooks::begin_rewind, nullptr));
    for (const Snapshot::Parts& parts : std::views::reverse(all)) {
        CAIRN_TRY(parts.store->begin_rewind(*parts.layout, *parts.values));
    }
    const Result<std::vector<Asset<void>>> made = rewind_made_assets(world.assets, *snapshot.made_assets);
    CAIRN_TRY(made);
    world.tick = snapshot.tick;
    world.game_ticks = snapshot.game_ticks;
    world.dt = snapshot.dt;
    world.input.records = snapshot.input;
    EntityTracker::of(world).rewind(snapshot.entities);
    CAIRN_TRY(rewind_systems(world, snapshot, nullptr, &SaveHooks::prepare));

    std::vector<Snapshot::Parts> with_other_owners;
    for (const Snapshot::Parts& parts : all) {
        if (parts.store->layout() != parts.layout) {
            with_other_owners.push_back(parts);
        }
        CAIRN_TRY(parts.store->rewind(parts.layout, *parts.values));
    }
    CAIRN_TRY(start_added_parts(world, with_other_owners));
    for (const Snapshot::Parts& parts : all) {
        CAIRN_TRY(parts.store->end_rewind());
    }
    for (const Snapshot::Property& property : snapshot.properties) {
        CAIRN_TRY(restore_property(world, *property.getter, *property.setter, property.value));
    }
    world.timers.restore(snapshot.timers);
    CAIRN_TRY(rewind_systems(world, snapshot, &SaveHooks::rewind, &SaveHooks::restore));
    world.random = snapshot.random;
    return {};
}

} // namespace

Status check_between_ticks(const World& world) {
    return world.destroyed.empty() && !world.frame_undo ? Status()
                                                        : fail("a world can be saved and loaded only between ticks");
}

Status restore_property(World& world, const Function& getter, const Function& setter, const Value& value) {
    const AccessScope scope(world, Access::shared);
    if (getter.invoke({world, {}}, {}) == value) {
        return {};
    }
    List arguments{value};
    CAIRN_TRY(conform_arguments(setter, arguments, shared_only(entity_lookup(world))));
    CAIRN_TRY(setter.invoke({world, {}}, arguments));
    return {};
}

Result<SharedSnapshot> take_snapshot(World& world) {
    return capture(world, /*is_start=*/false).transform([](Snapshot&& snapshot) {
        return std::make_shared<const Snapshot>(std::move(snapshot));
    });
}

std::size_t new_bytes_in(const Snapshot& snapshot) {
    // What the poses and the systems hold of a part that has changed is taken to be some times its fields.
    constexpr std::size_t per_byte_of_fields = 8;
    constexpr std::size_t least = 16384;
    std::size_t bytes = least + snapshot.entities.new_bytes;
    for (const Snapshot::Parts& parts : snapshot.parts) {
        bytes += parts.values.use_count() == 1
                     ? parts.values->size() * (parts.store->traits().scripted ? 1 : per_byte_of_fields)
                     : 0;
    }
    return bytes;
}

Result<SavedWorld> describe_start(World& world) {
    return capture(world, /*is_start=*/true).transform([&](const Snapshot& snapshot) {
        prepare_to_save(snapshot);
        return to_saved_world(snapshot, LiveEntities{world});
    });
}

Status rewind(World& world, const Snapshot& snapshot) {
    CAIRN_TRY(check_between_ticks(world));
    CAIRN_TRY(destroy_orphans(world, snapshot.entities));
    world.loading = true;
    Status rewound = rewind_world(world, snapshot);
    world.loading = false;
    return rewound;
}

} // namespace cairn
