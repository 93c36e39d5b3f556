#pragma once

#include <cairn/sim/rollback.hpp>

#include <map>

namespace cairn {

/// A service of a world that has scripts. `remember` returns a function that makes `cairn.session` what it is now.
struct SessionMemory {
    std::function<std::function<void()>()> remember;
};

/// A world's last minutes, through which a tool can move: each tick's input, and a snapshot now and then. Local parts
/// take no part, and what is run again has no effect outside the game.
///
/// A position counts the ticks that were recorded before it. During a tick it is already the one after.
class Timeline {
public:
    static constexpr std::size_t max_ticks = 65'536;

    explicit Timeline(World& world) : world_(world) {}

    std::int64_t first() const { return first_; }
    std::int64_t position() const { return position_; }
    std::int64_t last() const { return first_ + std::ssize(steps_); }
    bool is_in_past() const { return position_ < last(); }
    /// Whether the world is as a tick that failed has left it.
    bool is_broken() const { return is_broken_; }

    /// At the last position, in place of `cairn::tick`.
    Status record(const InputRecord& input);
    /// In the past: runs the next tick again.
    Status replay();
    /// Between ticks. If the last tick failed, going past it fails again.
    Status seek(std::int64_t position);

    /// Call it when anything but a tick changes the world, during a tick or after it. What lay ahead is dropped.
    void cut();
    /// Call it when the game's code has changed, since no snapshot can then be rewound to.
    void forget();

private:
    struct Step {
        InputRecord input;
        Transcript transcript;
    };

    struct Keyframe {
        SharedSnapshot snapshot;
        /// Whether running the tick before it would give another state.
        bool is_jump = false;
        std::size_t bytes = 0;
        std::function<void()> restore_session;
    };

    /// What no snapshot holds, while the world is in the past.
    struct Present {
        std::vector<std::function<Status()>> requests;
        std::optional<int> exit_code;
    };

    Status repeat(const Step& step);
    Status rewind_to(const Keyframe& keyframe);
    Status add_keyframe();
    bool remove_one_keyframe();
    Status leave_present();
    void return_to_present();

    World& world_;
    std::int64_t first_ = 0;
    std::int64_t position_ = 0;
    /// From `first_`.
    std::deque<Step> steps_;
    std::map<std::int64_t, Keyframe> keyframes_;
    std::optional<Present> present_;
    /// `cairn.session` is local and does not go back, but a tick that is run again must read what it read before.
    std::function<void()> restore_past_session_;
    bool has_jumped_ = true;
    bool is_broken_ = false;
    /// The time that ticks may still take before the next keyframe.
    double seconds_to_keyframe_ = 0;
};

} // namespace cairn
