#include "pair_tracker.hpp"

namespace cairn {

void PairTracker::find_by_first(Entity entity, std::vector<Key>& keys) const {
    const std::uint64_t serial = world_.entities.serial(entity);
    for (auto at = pairs_.lower_bound({serial, 0}); at != pairs_.end() && at->first.first == serial; ++at) {
        keys.push_back(at->first);
    }
}

void PairTracker::find_by_second(Entity entity, std::vector<Key>& keys) const {
    const std::uint64_t serial = world_.entities.serial(entity);
    for (auto at = reversed_.lower_bound({serial, 0}); at != reversed_.end() && at->first == serial; ++at) {
        keys.emplace_back(at->second, at->first);
    }
}

bool PairTracker::add(Entity first, Entity second, bool second_notified) {
    const Key key = key_of(first, second);
    reversed_.emplace(key.second, key.first);
    captured_.reset();
    return pairs_.try_emplace(key, first, second, second_notified).second;
}

Status PairTracker::begin(Entity first, Entity second, std::optional<Contact> contact) {
    if (!add(first, second, /*second_notified=*/false)) {
        return {};
    }
    const auto notify = [&](Entity entity, Entity other) {
        return send(world_, entity, enter_, contact ? List{other, encode(*contact)} : List{other});
    };
    CAIRN_TRY(notify(first, second));
    // That handler may have removed either body.
    const auto pair = pairs_.find(key_of(first, second));
    if (pair == pairs_.end()) {
        return {};
    }
    pair->second.second_notified = true;
    if (contact) {
        contact->normal *= -1;
    }
    return notify(second, first);
}

Status PairTracker::end(std::span<const Key> keys) {
    for (const Key& key : keys) {
        // An earlier handler may have ended it already.
        const auto ended = pairs_.extract(key);
        reversed_.erase({key.second, key.first});
        captured_.reset();
        if (ended && !world_.loading) {
            const Pair& pair = ended.mapped();
            CAIRN_TRY(send(world_, pair.first, exit_, List{pair.second}));
            if (pair.second_notified) {
                CAIRN_TRY(send(world_, pair.second, exit_, List{pair.first}));
            }
        }
    }
    return {};
}

const PairTracker::Snapshot& PairTracker::snapshot() {
    if (!captured_) {
        std::vector<std::tuple<Key, Entity, Entity>> all;
        all.reserve(pairs_.size());
        for (const auto& [key, pair] : pairs_) {
            all.emplace_back(key, pair.first, pair.second);
        }
        captured_ = std::make_shared<Snapshot::element_type>(std::move(all));
    }
    return captured_;
}

void PairTracker::rewind(const Snapshot& target) {
    if (!target) {
        pairs_.clear();
        reversed_.clear();
    } else if (target != captured_) {
        auto next = pairs_.begin();
        const auto erase_next = [&] {
            reversed_.erase({next->first.second, next->first.first});
            next = pairs_.erase(next);
        };
        for (const auto& [key, first, second] : *target) {
            while (next != pairs_.end() && next->first < key) {
                erase_next();
            }
            if (next == pairs_.end() || next->first != key) {
                next = pairs_.try_emplace(next, key);
                reversed_.emplace(key.second, key.first);
            }
            // Ticks that went differently may have given the same serials to other handles.
            Pair& pair = (next++)->second;
            pair.first = first;
            pair.second = second;
            pair.second_notified = true;
        }
        while (next != pairs_.end()) {
            erase_next();
        }
    }
    captured_ = target;
}

Value PairTracker::to_value(const Snapshot& snapshot) {
    List entities;
    entities.reserve(2 * snapshot->size());
    for (const auto& [key, first, second] : *snapshot) {
        entities.emplace_back(first);
        entities.emplace_back(second);
    }
    return entities;
}

void PairTracker::restore(const Value* saved, const std::function<bool(Entity, Entity)>& is_possible) {
    rewind(nullptr);
    const auto is_shared = [this](const Entity* entity) {
        return entity != nullptr && !entity->is_local() && world_.entities.alive(*entity);
    };
    const List* entities = saved != nullptr ? saved->get_if<List>() : nullptr;
    for (std::size_t index = 0; entities != nullptr && index + 1 < entities->size(); index += 2) {
        const auto* first = (*entities)[index].get_if<Entity>();
        const auto* second = (*entities)[index + 1].get_if<Entity>();
        if (is_shared(first) && is_shared(second) && is_possible(*first, *second)) {
            add(*first, *second, /*second_notified=*/true);
        }
    }
}

} // namespace cairn
