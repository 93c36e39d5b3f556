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

    bool operator==(const Timer&) const = default;
};

/// Timers that count ticks of the game's clock, or real ones for a `real_time` part. Those due together fire in the
/// order that they were started.
class Timers {
public:
    using Id = std::int64_t;
    enum class Event { fired, fired_last, dropped };

    /// The IDs of local timers count up from here.
    static constexpr Id local_ids = 1LL << 52U;

    explicit Timers(Side side) : side_(side), last_id_(side == Side::local ? local_ids : 0) {}

    /// The time on the clock that such a timer counts.
    double now(const World& world, const Timer& timer) const;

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
        bool operator==(const Running&) const = default;
    };

    /// Null if it has ended.
    const Running* find(Id id) const;
    /// The timer whose callback is running, or 0.
    Id firing() const { return firing_; }

    /// Every timer by ID, orphaned ones included. It is the same object until one of them changes.
    using List = std::shared_ptr<const std::vector<Running>>;
    const List& all() const;
    /// Replaces every timer, without calling `on_script_timer`. No ID is given out twice, even after this.
    void restore(const List& timers);
    /// Adds a timer under the ID that it had before a restore.
    void insert(Running running);

    /// Set by the script host, which holds the closure or coroutine for each of its timers.
    std::function<Status(Id, const Timer&, Event)> on_script_timer;

private:
    /// By due time, then ID.
    using Queue = std::map<std::pair<double, Id>, Running*>;

    Queue& queue_of(const Timer& timer);
    Status fire_due(World& world, Queue& queue, double time);

    Side side_;
    std::unordered_map<Id, Running> running_;
    Queue game_queue_;
    Queue real_queue_;
    std::set<std::pair<std::int32_t, Id>> by_entity_index_;
    Id last_id_;
    Id firing_ = 0;
    /// Null once it is out of date.
    mutable List all_;
};

} // namespace cairn
