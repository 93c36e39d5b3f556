#include "reruns.hpp"

#include <cairn/world/spawn.hpp>

#include <ranges>

namespace cairn {

void Reruns::begin(const std::string& file) {
    Open& open = open_.emplace_back(Open{.file = file, .outer_random = world_.random});
    if (const auto last = runs_.find(file); last != runs_.end()) {
        open.old = last->second;
        world_.random = open.old->first_random;
    }
    open.fresh.first_random = world_.random;
}

void Reruns::end(bool succeeded) {
    Open open = std::move(open_.back());
    open_.pop_back();
    std::vector<Entity> unwanted = std::move(open.stand_ins);
    if (succeeded) {
        for (const auto& [identity, unmatched] : open.old.value_or(Run()).made) {
            unwanted.append_range(std::views::transform(unmatched, &Made::entity));
        }
        runs_[open.file] = std::move(open.fresh);
    } else {
        unwanted.append_range(open.added);
        for (auto& [entity, description] : open.former_descriptions) {
            std::ignore = world_.entities.alive(entity) ? respawner_.change(entity, std::move(description)) : Value();
        }
    }
    for (const Entity entity : unwanted) {
        destroy(world_, entity);
    }
    if (open.old) {
        world_.random = open.outer_random;
    }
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
    if (!stays) {
        (before ? open.stand_ins : open.added).push_back(*entity);
    }
    const Made made = before.value_or(Made{*entity, world_.random});
    world_.random = made.random;
    open.fresh.made[identity].push_back(made);
    return entity;
}

Result<Entity> Reruns::spawn(Value description) {
    const auto change = [&](Entity entity) {
        return respawner_.change(entity, std::move(description)).transform([&](Value&& former) {
            open_.back().former_descriptions.emplace_back(entity, std::move(former));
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
