#pragma once

#include <cairn/world/world.hpp>

#include <algorithm>
#include <deque>

namespace cairn {

/// What `advance_clock` needs of a `PlayerOption`.
class PlayerOptionBase {
public:
    PlayerOptionBase(const PlayerOptionBase&) = delete;
    PlayerOptionBase& operator=(const PlayerOptionBase&) = delete;

    /// Begins the world's tick for each of its options.
    static void begin_ticks(const World& world);

protected:
    /// The option must live as long as the world runs, as a member of a service does.
    explicit PlayerOptionBase(World& world);
    virtual ~PlayerOptionBase() = default;

private:
    virtual void begin_tick() = 0;
};

/// One of the player's options that shared code can read, or that decides what its input means.
///
/// A load or a rewind leaves it alone. A tick that is run again sees the value that it began with the first time, so
/// that it has the same result, and it does not undo what the player has chosen since.
template <class T>
class PlayerOption final : public PlayerOptionBase {
public:
    PlayerOption(World& world, const T& initial)
        : PlayerOptionBase(world), world_(world), latest_(initial), online_(initial), in_rerun_(initial),
          history_{{0, initial}} {}

    /// The value for the code that is running.
    const T& get() const { return is_shared_online(world_) ? online_ : own(); }
    /// The value that a change starts from.
    const T& own() const { return world_.rerunning && !world_.input.is_online() ? in_rerun_ : latest_; }
    /// The value that the player sees and hears.
    const T& latest() const { return latest_; }

    /// Sets what shared code reads online, which must be the same on every machine. It starts as the initial value.
    void set_online(const T& value) { online_ = value; }

    void set(const T& value) {
        // If nothing has changed it since this tick first ran, this write is new rather than repeated.
        if (!world_.rerunning || (history_.back().tick <= world_.tick && in_rerun_ == latest_)) {
            latest_ = value;
        }
        in_rerun_ = value;
    }

private:
    struct Change {
        /// The first tick that began with the value.
        std::int64_t tick = 0;
        T value;
    };

    static constexpr std::size_t max_history = 1024;

    void begin_tick() override {
        if (world_.rerunning) {
            const auto later = std::ranges::upper_bound(history_, world_.tick, {}, &Change::tick);
            in_rerun_ = (later == history_.begin() ? later : later - 1)->value;
            return;
        }
        while (!history_.empty() && history_.back().tick >= world_.tick) {
            history_.pop_back();
        }
        if (history_.empty() || history_.back().value != latest_) {
            history_.push_back({world_.tick, latest_});
        }
        if (history_.size() > max_history) {
            history_.pop_front();
        }
        in_rerun_ = latest_;
    }

    const World& world_;
    T latest_;
    T online_;
    T in_rerun_;
    /// Oldest first, and never empty.
    std::deque<Change> history_;
};

} // namespace cairn
