#include <cairn/scene/spawn.hpp>

#include <algorithm>
#include <ranges>

namespace cairn {
namespace {

/// From an original's index to its copy.
using Copies = std::unordered_map<std::int32_t, Entity>;

void redirect(const World& world, const Copies& copies, Value& value) {
    if (auto* entity = value.get_if<Entity>(); entity != nullptr && world.entities.alive(*entity)) {
        if (const auto copy = copies.find(entity->index); copy != copies.end()) {
            *entity = copy->second;
        }
    } else if (auto* list = value.get_if<List>()) {
        // An entity that is gone would come out as a hole in the list.
        std::erase_if(*list, [&](const Value& item) {
            return item.get_if<Entity>() != nullptr && !world.entities.exists(item.as<Entity>());
        });
        for (Value& item : *list) {
            redirect(world, copies, item);
        }
    } else if (auto* map = value.get_if<Map>()) {
        for (Entry& entry : *map) {
            redirect(world, copies, entry.key);
            redirect(world, copies, entry.value);
        }
    }
}

Entity copy_entity(World& world, Entity original, Entity parent) {
    const Entity copy = create_entity(world, parent, original.side());
    world.transforms.edit(copy) = world.transforms.local(original);
    world.hierarchy.set_visible(copy, world.hierarchy.visible(original));
    world.entities.set_name(copy, world.entities.name(original));
    for (const std::string& tag : world.entities.tags(original)) {
        world.entities.set_tag(copy, tag, true);
    }
    return copy;
}

Status copy_part(const World& world, const Copies& copies, Entity original, PartStore& store) {
    Result<PartStore::Slot> slot = store.add(copies.at(original.index));
    CAIRN_TRY(slot);
    for (std::size_t field = 0; field < store.schema().fields.size(); ++field) {
        const Field& declared = store.schema().fields[field];
        if (declared.is_persistent() && !(store.traits().scripted && may_hold_table(declared.type))) {
            Result<Value> value = store.get(store.slot_of(original), field);
            CAIRN_TRY(value);
            redirect(world, copies, *value);
            CAIRN_TRY(store.set(*slot, field, std::move(*value)));
        }
    }
    return {};
}

Status copy_parts(World& world, const Copies& copies, std::span<const Entity> originals) {
    const auto stores = world.parts.ordered();
    std::vector<NewPart> parts;
    for (const Entity original : originals) {
        for (PartStore* store : *stores) {
            if (store->has(original)) {
                CAIRN_TRY(copy_part(world, copies, original, *store));
                parts.push_back({copies.at(original.index), store});
            }
        }
    }
    const auto is_scripted = [](const NewPart& part) { return part.store->traits().scripted; };
    if (std::ranges::any_of(parts, is_scripted)) {
        const std::vector clones(std::from_range, std::views::transform(originals, [&](Entity original) {
                                     return copies.at(original.index);
                                 }));
        CAIRN_TRY(world.service<TableCloner>()->copy(originals, clones));
    }
    return start_parts(world, parts);
}

} // namespace

Result<Entity> clone(World& world, Entity original) {
    if (!world.entities.alive(original)) {
        return fail("a destroyed entity cannot be cloned");
    }
    std::vector<Entity> originals;
    world.hierarchy.walk(original, [&](Entity entity) {
        if (world.entities.alive(entity)) {
            originals.push_back(entity);
        }
        return world.entities.alive(entity);
    });

    Copies copies;
    for (const Entity entity : originals) {
        const Entity parent = world.hierarchy.parent(entity);
        const Entity copy = copy_entity(world, entity, entity == original ? parent : copies.at(parent.index));
        copies[entity.index] = copy;
    }
    if (Status copied = copy_parts(world, copies, originals); !copied) {
        for (const Entity entity : originals) {
            destroy(world, copies.at(entity.index));
        }
        return std::unexpected(std::move(copied.error()));
    }
    return copies.at(original.index);
}

} // namespace cairn
