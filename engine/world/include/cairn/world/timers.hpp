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

/// Timers that count ticks of the game's clock, or real ones for a `real_time` part. Those due together fire in the
/// order that they were started.
class Timers {
public:
    using Id = std::int64_t;
    enum class Event { fired, fired_last, dropped };

    Id start(const World& world, Timer timer);
    void cancel(Id id);
    /// Cancels the timers that call this method of the entity's part.
    void cancel(Entity entity, const PartStore& part, std::string_view method);
    /// Whether the timer will fire again.
    bool pending(const World& world, Id id) const;

    /// Marks the timers of a part that is being removed, so that they cannot reach a later part of its type.
    void drop_those_of(Entity entity, const PartStore& part);

    Status fire_due(World& world);
    void hash(const World& world, Hasher& hasher) const;

    /// A timer that has been started.
    struct Running {
        Id id = 0;
        Timer timer;
        /// On its clock.
        double due = 0;
        bool dropped = false;

        bool orphaned(const World& world) const;
    };

    /// The timers that will fire again, by ID.
    std::vector<Running> all(const World& world) const;
    Id last_id() const { return last_id_; }
    /// Replaces every timer, without calling `on_script_timer`.
    void restore(std::vector<Running> timers, Id last_id);

    /// Set by the script host, which holds the closure or coroutine for each of its timers.
    std::function<Status(Id, const Timer&, Event)> on_script_timer;

private:
    /// By due time, then ID.
    using Queue = std::map<std::pair<double, Id>, Running*>;

    void insert(Running running);
    Queue& queue_of(const Timer& timer);
    Status fire_due(World& world, Queue& queue, double now);

    std::unordered_map<Id, Running> running_;
    Queue game_queue_;
    Queue real_queue_;
    std::set<std::pair<std::uint32_t, Id>> by_entity_index_;
    Id last_id_ = 0;
};

} // namespace cairn
