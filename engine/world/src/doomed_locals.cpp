#include <cairn/world/doomed_locals.hpp>

#include <algorithm>
#include <ranges>

namespace cairn {

DoomedLocals* DoomedLocals::for_guess(const World& world) {
    auto* service = world.access == Access::local ? nullptr : world.service<DoomedLocals>();
    return service != nullptr && service->frame ? service : nullptr;
}

void DoomedLocals::add(Entity entity, bool loses_parent) {
    Doomed doomed{entity, *frame, world_.hierarchy.visible(entity)};
    if (loses_parent) {
        doomed.parent = world_.hierarchy.parent(entity);
        doomed.parent_label = world_.entities.label(doomed.parent);
        std::ignore = world_.transforms.set_parent(entity, {}, /*keep_world=*/false);
    }
    world_.hierarchy.set_visible(entity, false);
    world_.hierarchy.walk(entity, [&](Entity below) {
        for (const auto& store : world_.parts.registered()) {
            if (store->traits().scripted && store->has(below) && store->stop_updating(store->slot_of(below))) {
                doomed.stopped.emplace_back(below, store.get());
            }
        }
        return true;
    });
    doomed_.push_back(std::move(doomed));
}

bool DoomedLocals::has(Entity entity) const {
    return std::ranges::contains(doomed_, entity, &Doomed::entity);
}

bool DoomedLocals::give_parent(Entity entity, Entity parent) {
    const auto found = std::ranges::find(doomed_, entity, &Doomed::entity);
    if (found == doomed_.end() || !found->parent) {
        return false;
    }
    found->parent = parent;
    found->parent_label = world_.entities.label(parent);
    return true;
}

void DoomedLocals::revive(std::int64_t present) {
    const Entities& entities = world_.entities;
    for (Doomed& doomed : std::views::reverse(doomed_)) {
        if (doomed.parent && entities.alive(doomed.entity) && world_.hierarchy.parent(doomed.entity)) {
            give_parent(doomed.entity, world_.hierarchy.parent(doomed.entity));
        }
        const bool has_parent = entities.alive(doomed.parent) && entities.label(doomed.parent) == doomed.parent_label;
        if (!entities.alive(doomed.entity) || (doomed.parent ? !has_parent : doomed.frame <= present)) {
            continue;
        }
        if (doomed.parent) {
            std::ignore = world_.transforms.set_parent(doomed.entity, doomed.parent, /*keep_world=*/false);
        }
        world_.hierarchy.set_visible(doomed.entity, doomed.was_visible);
        for (const auto& [entity, store] : doomed.stopped) {
            if (entities.alive(entity) && store->has(entity)) {
                store->resume_updating(store->slot_of(entity));
            }
        }
        doomed.entity = {};
    }
    std::erase_if(doomed_, [&](const Doomed& doomed) { return !entities.alive(doomed.entity); });
}

void DoomedLocals::destroy_up_to(std::int64_t confirmed) {
    const AccessScope scope(world_, Access::local);
    for (const Doomed& doomed : doomed_) {
        if (doomed.frame <= confirmed) {
            destroy(world_, doomed.entity);
        }
    }
    std::erase_if(doomed_, [&](const Doomed& doomed) { return doomed.frame <= confirmed; });
}

} // namespace cairn
