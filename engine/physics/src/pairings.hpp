#pragma once

#include <cairn/physics/body.hpp>

#include <atomic>
#include <set>

namespace cairn {

/// Pairs of entities that have met and not yet parted. Both are told once of each, whatever their handlers remove.
class Pairings {
public:
    /// The two entities' serials.
    using Key = std::pair<std::uint64_t, std::uint64_t>;

    struct Pair {
        Entity first;
        Entity second;
        bool second_knows = false;
        /// For the owner to mark, from any thread.
        std::atomic<bool> continues = true;
    };

    Pairings(World& world, std::string_view enter, std::string_view exit) : world_(world), enter_(enter), exit_(exit) {}

    Key key_of(Entity first, Entity second) const {
        return {world_.entities.serial(first), world_.entities.serial(second)};
    }
    std::map<Key, Pair>& all() { return pairs_; }
    bool is_heard_by(const PartStore& store) const { return store.handles(enter_) || store.handles(exit_); }

    /// Adds the keys of the pairs that have the entity in that place.
    void with_first(Entity entity, std::vector<Key>& keys) const;
    void with_second(Entity entity, std::vector<Key>& keys) const;

    /// Does nothing if they have met already. `contact` is as the first is told it.
    Status begin(Entity first, Entity second, std::optional<Contact> contact);
    Status end(std::span<const Key> keys);

    /// A list of entities, two by two.
    Value save() const;
    /// Replaces them all, telling no one. A pair that `is_possible` refuses is left out.
    void restore(const Value* saved, const std::function<bool(Entity, Entity)>& is_possible);

private:
    bool add(Entity first, Entity second, bool second_knows);

    World& world_;
    std::string_view enter_;
    std::string_view exit_;
    std::map<Key, Pair> pairs_;
    /// The same keys the other way round.
    std::set<Key> reversed_;
};

} // namespace cairn
