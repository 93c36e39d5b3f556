#include "reruns.hpp"

#include <cairn/scene/spawn.hpp>

#include <algorithm>
#include <ranges>

namespace cairn {
namespace {

/// So that a description which names a stand-in does not count as changed.
void put_back_originals(Value& value, std::span<const std::pair<Entity, Entity>> stand_ins) {
    for (const auto& [stand_in, original] : stand_ins) {
        if (auto* entity = value.get_if<Entity>(); entity != nullptr && *entity == stand_in) {
            *entity = original;
        }
    }
    if (auto* list = value.get_if<List>()) {
        std::ranges::for_each(*list, [&](Value& item) { put_back_originals(item, stand_ins); });
    } else if (auto* map = value.get_if<Map>()) {
        std::ranges::for_each(*map, [&](Entry& entry) { put_back_originals(entry.value, stand_ins); });
    }
}

} // namespace

void Reruns::begin(const std::string& file) {
    Open& open = open_.emplace_back(Open{.file = file, .outer_random = world_.random});
    if (const auto last = runs_.find(file); last != runs_.end()) {
        open.old = last->second;
        world_.random = open.old->first_random;
    }
    open.fresh.first_random = world_.random;
}

Status Reruns::end(bool succeeded) {
    Open open = std::move(open_.back());
    open_.pop_back();
    std::vector unwanted(std::from_range, std::views::keys(open.stand_ins));
    if (succeeded) {
        for (const auto& [identity, unmatched] : open.old.value_or(Run()).made) {
            unwanted.append_range(std::views::transform(unmatched, &Made::entity));
        }
        runs_[open.file] = std::move(open.fresh);
    } else {
        unwanted.append_range(open.added);
        std::ranges::for_each(open.edits, [](const Respawner::Edit& edit) { edit.take_back(); });
        open.edits.clear();
    }
    for (const Entity entity : unwanted) {
        destroy(world_, entity);
    }
    if (open.old) {
        world_.random = open.outer_random;
    }
    for (const Respawner::Edit& edit : open.edits) {
        CAIRN_TRY(edit.commit());
    }
    return {};
}

Result<Entity> Reruns::make(const std::string& identity, const auto& create, const auto& change) {
    Open& open = open_.back();
    std::optional<Made> before;
    if (open.old && !open.old->made[identity].empty()) {
        before = open.old->made[identity].front();
        open.old->made[identity].pop_front();
    }
    const bool stays = before && world_.entities.alive(before->entity);
    Result<Entity> entity = stays ? change(before->entity) : create();
    CAIRN_TRY(entity);
    if (!before) {
        open.added.push_back(*entity);
    } else if (!stays) {
        open.stand_ins.emplace_back(*entity, before->entity);
    }
    const Made made = before.value_or(Made{*entity, world_.random});
    world_.random = made.random;
    open.fresh.made[identity].push_back(made);
    return entity;
}

Result<Entity> Reruns::spawn(Value description) {
    const auto change = [&](Entity entity) {
        put_back_originals(description, open_.back().stand_ins);
        return respawner_.change(entity, std::move(description)).transform([&](Respawner::Edit&& edit) {
            open_.back().edits.push_back(std::move(edit));
            return entity;
        });
    };
    return make(
        "spawn " + identity_of(world_, description), [&] { return respawner_.spawn(std::move(description)); }, change);
}

Result<Entity> Reruns::clone(Entity original) {
    return make(
        "clone " + world_.entities.name(original), [&] { return cairn::clone(world_, original); },
        [](Entity copy) { return Result<Entity>(copy); });
}

} // namespace cairn
