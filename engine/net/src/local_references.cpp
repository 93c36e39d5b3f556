#include "local_references.hpp"

#include <cairn/core/pairing.hpp>
#include <cairn/schema/patch.hpp>
#include <cairn/script/local_handles.hpp>
#include <cairn/world/spawned_locals.hpp>

#include <algorithm>
#include <ranges>

namespace cairn {
namespace {

using Sides = std::array<std::span<const SpawnLog::Spawn>, 2>;

/// Pairs those of one shape that have the most details in common, such as an owner, while a random number differs.
void pair_by_details(Pairing& pairing, const Sides& sides) {
    constexpr std::size_t most_compared = 256;
    std::array<std::vector<std::size_t>, 2> singles;
    for (const bool is_fresh : {false, true}) {
        for (std::size_t index = 0; index < sides[is_fresh].size() && singles[is_fresh].size() < most_compared;
             ++index) {
            if (!pairing.partner(is_fresh, index)) {
                singles[is_fresh].push_back(index);
            }
        }
    }
    /// How much their details differ, the frames between them, and the two indices.
    std::vector<std::tuple<int, std::int64_t, std::size_t, std::size_t>> candidates;
    for (const auto [old, fresh] : std::views::cartesian_product(singles[0], singles[1])) {
        const SpawnLog::Spawn& first = sides[0][old];
        const SpawnLog::Spawn& second = sides[1][fresh];
        if (first.likeness.shape == second.likeness.shape && first.node == second.node) {
            int difference = 0;
            for (const auto& [one, other] : std::views::zip(first.likeness.details, second.likeness.details)) {
                difference += one.hash != other.hash ? std::max(one.weight, other.weight) : 0;
            }
            candidates.emplace_back(difference, std::abs(first.frame - second.frame), old, fresh);
        }
    }
    std::ranges::sort(candidates);
    for (const auto& [difference, frames, old, fresh] : candidates) {
        pairing.pair(old, fresh);
    }
}

/// Pairs the spawns that were undone with those of the new run, from the most alike to the least.
Pairing pair_spawns(const Sides& sides) {
    Pairing pairing(sides[0].size(), sides[1].size());
    const auto pair_by = [&](std::uint64_t SpawnLog::Likeness::* hash, bool needs_same_frame) {
        const auto key = [&](bool is_fresh, std::size_t index) {
            const SpawnLog::Spawn& spawn = sides[is_fresh][index];
            return std::tuple(spawn.likeness.*hash, spawn.node, needs_same_frame ? spawn.frame : 0);
        };
        pairing.pair_by(key, Pairing::Ties::in_order);
    };
    for (const auto hash : {&SpawnLog::Likeness::exact, &SpawnLog::Likeness::rough}) {
        pair_by(hash, /*needs_same_frame=*/true);
        pair_by(hash, /*needs_same_frame=*/false);
    }
    pair_by_details(pairing, sides);
    pair_by(&SpawnLog::Likeness::shape, /*needs_same_frame=*/false);
    return pairing;
}

} // namespace

void LocalReferences::find_children(Entity parent) {
    for (const Entity child : world_.hierarchy.children(parent)) {
        // Shared code gives its own their parent again.
        if (child.is_local() && SpawnedLocals::find(world_, child) == nullptr) {
            children_.emplace_back(child, parent);
        }
    }
}

void LocalReferences::find_native_fields() {
    const auto is_undone = [&](Entity entity) {
        return !entity.is_local() && world_.entities.exists(entity) &&
               world_.entities.serial(entity) >= undone_.front().serial;
    };
    for (const auto& store : world_.parts.registered()) {
        const bool is_searched = !store->traits().scripted && !store->order(Side::local).empty();
        for (const auto& [index, field] :
             std::views::enumerate(is_searched ? store->schema().fields : std::span<const Field>())) {
            if (field.role == Role::derived || !may_name_entity(field.type)) {
                continue;
            }
            store->each_slot(Side::local, [&](PartStore::Slot slot) {
                Value value = store->get(slot, index).value_or(Value());
                bool holds_one = false;
                each_value(value, [&](const Value& item) {
                    holds_one = holds_one || (item.get_if<Entity>() != nullptr && is_undone(item.as<Entity>()));
                });
                if (holds_one) {
                    fields_.emplace_back(store->owner(slot), store.get(), index, std::move(value));
                }
            });
        }
    }
}

Status LocalReferences::before_rewind(std::int64_t frame) {
    const auto first = std::ranges::upper_bound(log_.spawns, frame, {}, &SpawnLog::Spawn::frame);
    // After an earlier rewind, local things have not seen these.
    if (undone_.empty() && first != log_.spawns.end()) {
        undone_.assign(first, log_.spawns.end());
        rewound_to_ = frame;
        has_searched_ = false;
        std::vector<Entity> living;
        for (const SpawnLog::Spawn& spawn : undone_) {
            if (world_.entities.alive(spawn.entity)) {
                find_children(living.emplace_back(spawn.entity));
            }
        }
        find_native_fields();
        CAIRN_TRY(note_leaving_entities(world_, living));
    }
    log_.spawns.erase(first, log_.spawns.end());
    return {};
}

Status LocalReferences::after_rewind() {
    if (undone_.empty() || std::exchange(has_searched_, true)) {
        return {};
    }
    const Result<bool> is_held = find_local_handles(world_, undone_.front().serial);
    CAIRN_TRY(is_held);
    if (!*is_held && children_.empty() && fields_.empty()) {
        undone_.clear();
    }
    return {};
}

std::vector<Entity> LocalReferences::find_counterparts() const {
    const std::array<std::span<const SpawnLog::Spawn>, 2> sides{
        undone_,
        std::span(std::ranges::upper_bound(log_.spawns, rewound_to_, {}, &SpawnLog::Spawn::frame), log_.spawns.end())};
    const Pairing pairing = pair_spawns(sides);
    std::vector<Entity> counterparts(undone_.size());
    for (const auto& [old, fresh] : pairing.pairs()) {
        counterparts[old] = world_.entities.alive(sides[1][fresh].entity) ? sides[1][fresh].entity : Entity();
    }
    return counterparts;
}

Status LocalReferences::move_children(const Moves& moves, DoomedLocals& doomed) {
    for (const auto& [child, old_parent] : std::exchange(children_, {})) {
        const Entity parent = moves.at({old_parent.index, old_parent.generation});
        if (!world_.entities.alive(child)) {
            continue;
        }
        if (!parent) {
            // One that is doomed comes back if another rollback brings its parent back.
            destroy(world_, doomed.has(child) ? Entity() : child);
        } else if (!doomed.give_parent(child, parent) && world_.hierarchy.parent(child) != parent) {
            CAIRN_TRY(world_.transforms.set_parent(child, parent, /*keep_world=*/false));
        }
    }
    return {};
}

void LocalReferences::move_native_fields(const Moves& moves) {
    for (const auto& [owner, store, index, old] : std::exchange(fields_, {})) {
        Value moved = old;
        each_value(moved, [&](Value& item) {
            const auto* entity = item.get_if<Entity>();
            if (const auto move = entity != nullptr ? moves.find({entity->index, entity->generation}) : moves.end();
                move != moves.end()) {
                item = move->second ? Value(move->second) : Value();
            }
        });
        if (moved != old && world_.entities.alive(owner) && store->has(owner) &&
            store->get(store->slot_of(owner), index) == old) {
            // A part that refuses the change keeps what it had.
            std::ignore = store->set(store->slot_of(owner), index, std::move(moved));
        }
    }
}

Status LocalReferences::repoint(DoomedLocals& doomed) {
    if (undone_.empty()) {
        return {};
    }
    Moves moves;
    std::vector<std::pair<std::uint64_t, Entity>> by_serial;
    for (const auto& [spawn, counterpart] : std::views::zip(undone_, find_counterparts())) {
        moves[{spawn.entity.index, spawn.entity.generation}] = counterpart;
        by_serial.emplace_back(spawn.serial, counterpart);
    }
    undone_.clear();
    const AccessScope scope(world_, Access::local);
    CAIRN_TRY(move_children(moves, doomed));
    move_native_fields(moves);
    return replace_local_handles(world_, by_serial);
}

void LocalReferences::confirm(std::int64_t confirmed) {
    const std::int64_t last = undone_.empty() ? confirmed : rewound_to_;
    log_.spawns.erase(log_.spawns.begin(), std::ranges::upper_bound(log_.spawns, last, {}, &SpawnLog::Spawn::frame));
}

} // namespace cairn
