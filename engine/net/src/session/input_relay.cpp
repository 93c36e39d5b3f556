#include "input_relay.hpp"

#include <algorithm>
#include <ranges>

namespace cairn {
namespace {

// In seconds.

/// How long a frame waits for a player.
constexpr double grace = 0.25;
/// After this much silence, a player is taken to have let go of everything.
constexpr double longest_hold = 0.5;
/// How far ahead of the clock input may be.
constexpr double furthest_ahead = 4;

/// In frames. Older input is merged whatever that loses, so that a player does not stay behind.
constexpr std::int64_t oldest_kept_apart = 120;

bool has_same_buttons(const PlayerInput& first, const PlayerInput& second) {
    return first.devices.keys == second.devices.keys && first.devices.mouse_buttons == second.devices.mouse_buttons &&
           std::ranges::equal(first.devices.gamepads, second.devices.gamepads, {}, &GamepadState::buttons,
                              &GamepadState::buttons) &&
           std::ranges::equal(first.actions, second.actions, {}, &ActionState::is_held, &ActionState::is_held);
}

bool fit_one_frame(const InputRecord& first, const InputRecord& second) {
    return first.messages.size() + second.messages.size() <= max_messages &&
           first.text.size() + second.text.size() <= max_text_bytes;
}

} // namespace

void InputQueueByFrame::add(std::int64_t frame, PlayerInput input) {
    newest_frame_ = frame;
    waiting_.emplace_back(frame, std::move(input));
}

PlayerInput InputQueueByFrame::take(std::int64_t frame) {
    std::optional<PlayerInput> input;
    for (; !waiting_.empty() && waiting_.front().first <= frame; waiting_.pop_front()) {
        // A press or a release that merging would hide waits for the next frame.
        if (const auto& [meant_for, next] = waiting_.front();
            input && (!fit_one_frame(input->devices, next.devices) ||
                      (!has_same_buttons(*input, next) && frame - meant_for < oldest_kept_apart))) {
            break;
        }
        last_ = continued(waiting_.front().second);
        input = input ? merged(*input, std::move(waiting_.front().second)) : std::move(waiting_.front().second);
    }
    return std::move(input).value_or(last_);
}

void InputRelay::start(std::int64_t frame, double time, double start_time) {
    zero_time_ = time - static_cast<double>(frame) * tick_length_;
    start_time_ = start_time;
    confirmed_ = frame;
    for (std::optional<Player>& player : players_) {
        if (player) {
            player->heard_at = time;
        }
    }
}

std::optional<double> InputRelay::clock(double now) const {
    return zero_time_.transform([&](double zero) { return (now - zero) / tick_length_; });
}

bool InputRelay::accepts(int player, std::int64_t frame, double now) const {
    const std::optional<Player>& known = players_[player - 1];
    const double most = furthest_ahead / tick_length_;
    return !known ||
           (zero_time_ && frame > known->queue.newest_frame() && static_cast<double>(frame) < *clock(now) + most &&
            static_cast<double>(known->queue.size()) < 16 * most);
}

void InputRelay::add_input(int player, std::int64_t frame, PlayerInput input, double now) {
    if (std::optional<Player>& known = players_[player - 1]) {
        known->queue.add(frame, std::move(input));
        known->heard_at = now;
    } else {
        known = {InputQueueByFrame(std::move(input)), now - grace};
    }
}

std::shared_ptr<const OnlineInput> InputRelay::take_frame(double now) {
    const std::int64_t frame = confirmed_ + 1;
    const double overdue = zero_time_ ? (*clock(now) - static_cast<double>(frame)) * tick_length_ : -furthest_ahead;
    const auto has_sent = [&](const std::optional<Player>& player) {
        return player && player->queue.newest_frame() >= frame;
    };
    const auto is_awaited = [&](const std::optional<Player>& player) {
        return player && !has_sent(player) && (overdue < 0 || (overdue < grace && now - player->heard_at < grace));
    };
    if (overdue < (std::ranges::any_of(players_, has_sent) ? -grace : 0) || std::ranges::any_of(players_, is_awaited)) {
        return nullptr;
    }
    confirmed_ = frame;
    OnlineInput input{.start_time = start_time_, .saves = std::exchange(saves_, {})};
    for (auto&& [player, into] : std::views::zip(players_, input.players)) {
        if (player && now - player->heard_at > longest_hold) {
            player->queue.release();
        }
        into = player ? std::optional(player->queue.take(frame)) : std::nullopt;
    }
    return std::make_shared<const OnlineInput>(std::move(input));
}

} // namespace cairn
