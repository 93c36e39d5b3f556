#include "snapshot_data.hpp"

#include <algorithm>
#include <bit>

namespace cairn {
namespace {

void read_pose(const World& world, Entity entity, EntityTable& table) {
    const auto bits = std::bit_cast<EntityTable::PoseBits>(world.transforms.local(entity));
    if (table.poses[entity.index] != bits) {
        table.poses.edit(entity.index) = bits;
    }
}

void read_index(const World& world, std::int32_t index, EntityTable& table) {
    if (const Entity entity = world.entities.at(index)) {
        read_pose(world, entity, table);
    }
    if (EntityTable::Row row = LiveEntities{world}.row(index); row != table.row(index)) {
        table.rows.edit(index) = std::make_shared<const EntityTable::Row>(std::move(row));
    }
}

EntityTable read_all(const World& world) {
    EntityTable table{.pool = std::make_shared<const Entities::Pool>(world.entities.shared_pool())};
    for (std::int32_t index = 0; index < table.pool->used; ++index) {
        read_index(world, index, table);
    }
    return table;
}

} // namespace

EntityTable::Row LiveEntities::row(std::int32_t index) const {
    const Entity entity = world.entities.at(index);
    if (!entity) {
        return {.generation = world.entities.next_generation(index)};
    }
    return {entity.generation,
            world.entities.serial(entity),
            world.hierarchy.parent(entity),
            world.hierarchy.attachment(entity),
            world.hierarchy.visible(entity),
            world.entities.name(entity),
            world.entities.tags(entity)};
}

EntityTracker::EntityTracker(World& world)
    : world_(world), watcher_(world.transforms.add_watcher(/*reports_new=*/false)), table_(read_all(world)) {
    world.entities.changes.take();
    world.hierarchy.changes.take();
    for (const Entity entity : world.entities.all(Side::shared)) {
        world.transforms.watch(watcher_, entity);
    }
}

EntityTracker& EntityTracker::of(World& world) {
    return world.ensure_service<EntityTracker>(world);
}

const EntityTable& EntityTracker::refresh() {
    std::vector<std::int32_t> changed = world_.entities.changes.take();
    if (!changed.empty() || table_.pool->last_serial != world_.entities.shared_pool().last_serial) {
        table_.pool = std::make_shared<const Entities::Pool>(world_.entities.shared_pool());
    }
    changed.append_range(world_.hierarchy.changes.take());
    for (const std::int32_t index : changed) {
        read_index(world_, index, table_);
        if (const Entity entity = world_.entities.at(index)) {
            world_.transforms.watch(watcher_, entity);
        }
    }
    world_.transforms.take_moved(watcher_, moved_);
    table_.new_bytes = changed.size() * sizeof(EntityTable::Row) + moved_.size() * sizeof(Pose);
    for (const Entity entity : moved_) {
        if (world_.entities.exists(entity)) {
            read_pose(world_, entity, table_);
            world_.transforms.watch(watcher_, entity);
        }
    }
    return table_;
}

void EntityTracker::rewind(const EntityTable& target) {
    Entities& entities = world_.entities;
    Hierarchy& hierarchy = world_.hierarchy;
    std::vector<std::int32_t> differing;
    refresh().rows.for_each_difference(
        target.rows, [&](std::size_t index) { differing.push_back(static_cast<std::int32_t>(index)); });

    // Every link that changes is cut first, so that no loop forms on the way.
    std::vector<Entity> to_attach;
    for (const std::int32_t index : differing) {
        const EntityTable::Row& row = target.row(index);
        const Entity present = entities.at(index);
        const bool stays = present && target.has(present);
        const bool is_moved =
            !stays || hierarchy.parent(present) != row.parent || hierarchy.attachment(present) != row.attachment;
        if (present && is_moved) {
            world_.transforms.touch(present);
            hierarchy.attach(present, {});
        }
        if (row.serial != 0 && is_moved) {
            to_attach.push_back({index, row.generation});
        }
    }
    for (const std::int32_t index : differing) {
        const EntityTable::Row& row = target.row(index);
        if (row.serial == 0) {
            entities.vacate(index, row.generation);
            continue;
        }
        const Entity entity{index, row.generation};
        if (!entities.exists(entity)) {
            hierarchy.add(entity);
            world_.transforms.add(entity);
            world_.transforms.edit(entity) = target.pose(index);
        }
        entities.put(entity, row.serial);
        entities.set_name(entity, row.name);
        for (const std::string& tag : row.tags) {
            entities.set_tag(entity, tag, true);
        }
        hierarchy.set_visible(entity, row.visible);
    }
    std::ranges::sort(to_attach, {}, [&](Entity entity) { return target.row(entity.index).attachment; });
    for (const Entity entity : to_attach) {
        const EntityTable::Row& row = target.row(entity.index);
        world_.transforms.touch(entity);
        hierarchy.reattach(entity, row.parent, row.attachment);
    }
    table_.poses.for_each_difference(target.poses, [&](std::size_t index) {
        if (const Entity entity = entities.at(static_cast<std::int32_t>(index))) {
            world_.transforms.edit(entity) = std::bit_cast<Pose>(target.poses[index]);
        }
    });
    if (table_.pool != target.pool) {
        entities.restore_pool(*target.pool);
    }
    table_ = target;
}

} // namespace cairn
