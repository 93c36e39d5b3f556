#pragma once

#include <cairn/world/part_store.hpp>

#include <set>
#include <unordered_map>

namespace cairn {

struct World;

struct Timer {
    /// From the tick that starts it to the first firing, and between firings. At least 1.
    std::int64_t ticks = 1;
    bool repeats = false;
    /// If set, the timer ends with this entity, and with this part of it.
    Entity entity;
    PartStore* part = nullptr;
    /// The part's method to call. A timer with none goes to `Timers::on_script_timer`.
    std::string method;
};

/// Timers that count ticks. Those due on one tick fire in the order that they were started.
class Timers {
public:
    using Id = std::int64_t;
    enum class Event { fired, fired_last, dropped };

    Id start(std::int64_t now, Timer timer);
    void cancel(Id id);
    /// Whether the timer will fire again.
    bool pending(const World& world, Id id) const;

    /// Marks the timers of a part that is being removed, so that they cannot reach a later part of its type.
    void drop_those_of(Entity entity, const PartStore& part);

    Status fire_due(World& world);
    void hash(Hasher& hasher) const;

    /// Set by the script host, which keeps the closure or coroutine for each of its timers.
    std::function<Status(Id, const Timer&, Event)> on_script_timer;

private:
    struct Running {
        Timer timer;
        std::int64_t due = 0;
        bool dropped = false;

        bool orphaned(const World& world) const;
    };

    std::unordered_map<Id, Running> running_;
    /// By due tick, then ID.
    std::map<std::pair<std::int64_t, Id>, Running*> queue_;
    std::set<std::pair<std::uint32_t, Id>> by_entity_index_;
    Id last_id_ = 0;
};

} // namespace cairn
