#pragma once

#include <cairn/input/online_input.hpp>

#include <deque>

namespace cairn {

/// One player's input by frame, with gaps.
class InputQueueByFrame {
public:
    explicit InputQueueByFrame(PlayerInput first = {}) : last_(continued(std::move(first))) {}

    /// Frames must rise.
    void add(std::int64_t frame, PlayerInput input);
    /// The input of a frame: what was given for it and for earlier ones, up to the next change of a button, or else the
    /// last continued.
    PlayerInput take(std::int64_t frame);
    void release() { last_ = released(last_); }

    std::int64_t newest_frame() const { return newest_frame_; }
    std::size_t size() const { return waiting_.size(); }

private:
    std::deque<std::pair<std::int64_t, PlayerInput>> waiting_;
    PlayerInput last_;
    std::int64_t newest_frame_ = -1;
};

/// The host's ordering of everyone's input into frames, which are the ticks of an online game. It knows no world.
///
/// A frame is confirmed as soon as every player's input for it has come. A player who is late is waited for only
/// briefly, and what they sent then counts in a later frame.
class InputRelay {
public:
    explicit InputRelay(double tick_length) : tick_length_(tick_length) {}

    /// The clock will read `frame` at `time`, and the next frame is the first.
    void start(std::int64_t frame, double time, double start_time);
    /// In frames. Nothing until it has started.
    std::optional<double> clock(double now) const;
    /// Holds the clock back.
    void delay(double seconds) {
        zero_time_ = zero_time_.transform([&](double time) { return time + seconds; });
    }

    /// Players count from 1. Their first input adds them to the game.
    void add_input(int player, std::int64_t frame, PlayerInput input, double now);
    /// Whether `add_input` can take that frame from them.
    bool accepts(int player, std::int64_t frame, double now) const;
    bool has(int player) const { return player > 0 && players_[player - 1].has_value(); }
    void remove(int player) { players_[player - 1].reset(); }
    void add_save(OnlineInput::SaveOutcome outcome) { saves_.push_back(std::move(outcome)); }

    /// The input of the next frame, or null if that is not yet settled.
    std::shared_ptr<const OnlineInput> take_frame(double now);

private:
    struct Player {
        InputQueueByFrame queue;
        double heard_at = 0;
    };

    double tick_length_;
    /// When the clock reads zero.
    std::optional<double> zero_time_;
    double start_time_ = 0;
    std::int64_t confirmed_ = 0;
    std::array<std::optional<Player>, max_players> players_;
    std::vector<OnlineInput::SaveOutcome> saves_;
};

} // namespace cairn
