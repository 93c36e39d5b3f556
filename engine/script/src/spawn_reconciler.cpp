#include "spawn_reconciler.hpp"

#include <cairn/scene/spawn.hpp>

#include <algorithm>
#include <ranges>

namespace cairn {
namespace {

/// Replaces each placeholder with its original, so that a description which refers to one does not count as changed.
void restore_originals(Value& value, std::span<const std::pair<Entity, Entity>> placeholders) {
    for (const auto& [placeholder, original] : placeholders) {
        if (auto* entity = value.get_if<Entity>(); entity != nullptr && *entity == placeholder) {
            *entity = original;
        }
    }
    if (auto* list = value.get_if<List>()) {
        std::ranges::for_each(*list, [&](Value& item) { restore_originals(item, placeholders); });
    } else if (auto* map = value.get_if<Map>()) {
        std::ranges::for_each(*map, [&](Entry& entry) { restore_originals(entry.value, placeholders); });
    }
}

} // namespace

void SpawnReconciler::begin(const std::string& file) {
    ActiveRun& run = active_runs_.emplace_back(ActiveRun{.file = file, .outer_random = world_.random});
    if (const auto last = committed_runs_.find(file); last != committed_runs_.end()) {
        run.previous = last->second;
        world_.random = run.previous->initial_random;
    }
    run.current.initial_random = world_.random;
}

Status SpawnReconciler::end(bool succeeded) {
    ActiveRun run = std::move(active_runs_.back());
    active_runs_.pop_back();
    std::vector to_destroy(std::from_range, std::views::keys(run.placeholders));
    if (succeeded) {
        for (const auto& [identity, unmatched] : run.previous.value_or(Run()).spawned) {
            to_destroy.append_range(std::views::transform(unmatched, &Spawned::entity));
        }
        committed_runs_[run.file] = std::move(run.current);
    } else {
        to_destroy.append_range(run.added);
        std::ranges::for_each(run.edits, [](const SceneReloader::Edit& edit) { edit.undo(); });
        run.edits.clear();
    }
    for (const Entity entity : to_destroy) {
        destroy(world_, entity);
    }
    if (run.previous) {
        world_.random = run.outer_random;
    }
    for (const SceneReloader::Edit& edit : run.edits) {
        CAIRN_TRY(edit.commit());
    }
    return {};
}

Result<Entity> SpawnReconciler::reconcile(const std::string& identity, const auto& create, const auto& change) {
    ActiveRun& run = active_runs_.back();
    std::optional<Spawned> before;
    if (run.previous && !run.previous->spawned[identity].empty()) {
        before = run.previous->spawned[identity].front();
        run.previous->spawned[identity].pop_front();
    }
    const bool still_exists = before && world_.entities.alive(before->entity);
    Result<Entity> entity = still_exists ? change(before->entity) : create();
    CAIRN_TRY(entity);
    if (!before) {
        run.added.push_back(*entity);
    } else if (!still_exists) {
        run.placeholders.emplace_back(*entity, before->entity);
    }
    const Spawned spawned = before.value_or(Spawned{*entity, world_.random});
    world_.random = spawned.random;
    run.current.spawned[identity].push_back(spawned);
    return entity;
}

Result<Entity> SpawnReconciler::spawn(Value description) {
    const auto change = [&](Entity entity) {
        restore_originals(description, active_runs_.back().placeholders);
        return reloader_.change(entity, std::move(description)).transform([&](SceneReloader::Edit&& edit) {
            active_runs_.back().edits.push_back(std::move(edit));
            return entity;
        });
    };
    return reconcile(
        "spawn " + match_key(world_, description), [&] { return reloader_.spawn(std::move(description)); }, change);
}

Result<Entity> SpawnReconciler::clone(Entity original) {
    return reconcile(
        "clone " + world_.entities.name(original), [&] { return cairn::clone(world_, original); },
        [](Entity copy) { return Result<Entity>(copy); });
}

} // namespace cairn
