#pragma once

#include <cairn/physics/body.hpp>

#include <atomic>
#include <set>

namespace cairn {

/// Tracks the pairs of entities that are touching. Both entities get one enter and one exit event, whatever their
/// handlers remove.
class PairTracker {
public:
    /// The two entities' serials.
    using Key = std::pair<std::uint64_t, std::uint64_t>;

    struct Pair {
        Entity first;
        Entity second;
        bool second_notified = false;
        /// For the tracker's owner to set, from any thread.
        std::atomic<bool> still_touching = true;
    };

    /// The pairs in the order of their keys. Null is as good as an empty list.
    using Snapshot = std::shared_ptr<const std::vector<std::tuple<Key, Entity, Entity>>>;

    PairTracker(World& world, std::string_view enter, std::string_view exit)
        : world_(world), enter_(enter), exit_(exit) {}

    Key key_of(Entity first, Entity second) const {
        return {world_.entities.serial(first), world_.entities.serial(second)};
    }
    std::map<Key, Pair>& all() { return pairs_; }
    bool is_handled_by(const PartStore& store) const { return store.handles(enter_) || store.handles(exit_); }

    /// Appends the keys of the pairs whose first, or second, entity is `entity`.
    void find_by_first(Entity entity, std::vector<Key>& keys) const;
    void find_by_second(Entity entity, std::vector<Key>& keys) const;

    /// Sends the enter events, unless the pair is already tracked. `contact` is from the first entity's point of view.
    Status begin(Entity first, Entity second, std::optional<Contact> contact);
    Status end(std::span<const Key> keys);

    /// It is the same object until a pair begins or ends.
    const Snapshot& snapshot();
    /// Sends no events.
    void rewind(const Snapshot& target);

    /// A flat list with two entities for each pair. Saves of any version hold this format.
    static Value to_value(const Snapshot& snapshot);
    /// Replaces all pairs without sending events. Pairs that `is_possible` rejects are left out.
    void restore(const Value* saved, const std::function<bool(Entity, Entity)>& is_possible);

private:
    bool add(Entity first, Entity second, bool second_notified);

    World& world_;
    std::string_view enter_;
    std::string_view exit_;
    std::map<Key, Pair> pairs_;
    /// The same keys with their serials swapped.
    std::set<Key> reversed_;
    /// Null once it is out of date.
    Snapshot captured_;
};

} // namespace cairn
