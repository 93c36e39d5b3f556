#include <cairn/sim/timeline.hpp>

#include <cairn/scene/spawn.hpp>
#include <cairn/sim/game_requests.hpp>

#include <chrono>
#include <ranges>

namespace cairn {
namespace {

double seconds_since(std::chrono::steady_clock::time_point start) {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

std::function<void()> remember_session(const World& world) {
    const auto* memory = world.service<SessionMemory>();
    return memory != nullptr ? memory->remember() : [] {};
}

/// Ends what a failed tick left half done, so that the world can be rewound. Each `shutdown` is tried only once.
void tidy_after_failure(World& world) {
    constexpr int max_failures = 100'000;
    for (int failures = 0; failures < max_failures; ++failures) {
        if (Transcript().repeat(world, [&] { return apply_pending_changes(world); })) {
            return;
        }
    }
}

} // namespace

Status Timeline::record(const InputRecord& input) {
    if (has_jumped_ || seconds_to_keyframe_ <= 0 ||
        position_ - keyframes_.rbegin()->first >= std::int64_t{max_ticks / 16}) {
        CAIRN_TRY(add_keyframe());
    }
    ++position_;
    Step& step = steps_.emplace_back();
    const auto start = std::chrono::steady_clock::now();
    Status ticked = step.transcript.record(world_, [&] { return tick(world_, input); });
    seconds_to_keyframe_ -= seconds_since(start);
    step.input = input.online ? input : captured_input(world_);
    has_jumped_ = !take_is_repeatable(world_) || has_jumped_;
    is_broken_ = !ticked;
    if (is_broken_) {
        pending_requests(world_).clear();
    }
    return ticked;
}

Status Timeline::repeat(const Step& step) {
    const std::function<void()> restore_present_session = remember_session(world_);
    restore_past_session_();
    Status ticked = step.transcript.repeat(world_, [&] { return tick(world_, step.input); }).transform([](auto&&) {});
    restore_past_session_ = remember_session(world_);
    restore_present_session();
    return ticked;
}

Status Timeline::rewind_to(const Keyframe& keyframe) {
    restore_past_session_ = keyframe.restore_session;
    return rewind(world_, *keyframe.snapshot);
}

Status Timeline::replay() {
    Status ticked = repeat(steps_[position_++ - first_]);
    is_broken_ = !ticked;
    // A `cut` during the tick has made this the present.
    if (!present_) {
        return ticked;
    }
    pending_requests(world_).clear();
    world_.exit_code.reset();
    const auto keyframe = keyframes_.find(position_);
    if (ticked && keyframe != keyframes_.end() && (keyframe->second.is_jump || !is_in_past())) {
        ticked = rewind_to(keyframe->second);
    }
    if (!is_in_past()) {
        return_to_present();
    }
    return ticked;
}

Status Timeline::seek(std::int64_t position) {
    position = std::clamp(position, first_, last());
    if (position == position_) {
        return {};
    }
    CAIRN_TRY(leave_present());
    position = std::max(position, first_);
    const auto& [start, keyframe] = *std::prev(keyframes_.upper_bound(position));
    if (position < position_ || start > position_ || is_broken_) {
        if (std::exchange(is_broken_, false)) {
            tidy_after_failure(world_);
            pending_requests(world_).clear();
        }
        CAIRN_TRY(rewind_to(keyframe));
        position_ = start;
    }
    ++world_.cuts;
    if (!is_in_past()) {
        return_to_present();
    }
    while (position_ < position) {
        CAIRN_TRY(replay());
    }
    return {};
}

Status Timeline::leave_present() {
    if (!present_) {
        CAIRN_TRY(is_broken_ ? Status() : add_keyframe());
        present_ = {std::exchange(pending_requests(world_), {}), std::exchange(world_.exit_code, {})};
    }
    return {};
}

void Timeline::return_to_present() {
    if (std::optional<Present> present = std::exchange(present_, {})) {
        pending_requests(world_) = std::move(present->requests);
        world_.exit_code = present->exit_code;
        has_jumped_ = false;
    }
}

void Timeline::cut() {
    if (is_in_past()) {
        destroy_later_spawns(world_);
    }
    present_.reset();
    steps_.resize(position_ - first_);
    keyframes_.erase(keyframes_.lower_bound(position_), keyframes_.end());
    has_jumped_ = true;
}

void Timeline::forget() {
    cut();
    first_ = position_;
    steps_.clear();
    keyframes_.clear();
}

Status Timeline::add_keyframe() {
    // Snapshots take a hundredth of the time that ticks do.
    constexpr double tick_time_per_snapshot = 100;
    constexpr double least_seconds = 0.02;
    const auto start = std::chrono::steady_clock::now();
    const Result<SharedSnapshot> snapshot = take_snapshot(world_);
    CAIRN_TRY(snapshot);
    Keyframe& keyframe = keyframes_[position_];
    keyframe = {*snapshot, std::exchange(has_jumped_, false) || keyframe.is_jump, new_bytes_in(**snapshot),
                remember_session(world_)};
    while (remove_one_keyframe()) {
    }
    seconds_to_keyframe_ = std::max(least_seconds, tick_time_per_snapshot * seconds_since(start));
    return {};
}

/// Thins the keyframes so that their gaps grow with their age. Failing that, the timeline's start moves up.
bool Timeline::remove_one_keyframe() {
    constexpr std::size_t max_optional = 48;
    constexpr std::size_t max_count = 512;
    constexpr std::size_t max_bytes = 256U << 20U;
    if (keyframes_.size() <= 2) {
        return false;
    }
    std::size_t bytes = 0;
    std::vector<std::pair<double, std::int64_t>> removable;
    for (const auto& [before, each, after] : std::views::adjacent<3>(keyframes_)) {
        bytes += each.second.bytes;
        if (!each.second.is_jump) {
            const auto gap = static_cast<double>(after.first - before.first);
            removable.emplace_back(gap / static_cast<double>(position_ - each.first), each.first);
        }
    }
    const bool is_too_large = bytes > max_bytes || keyframes_.size() > max_count;
    if (removable.size() > (is_too_large ? max_optional / 4 : max_optional)) {
        keyframes_.erase(std::ranges::min(removable).second);
        return true;
    }
    const std::int64_t second = std::next(keyframes_.begin())->first;
    if (!is_too_large && position_ - second < std::int64_t{max_ticks}) {
        return false;
    }
    keyframes_.erase(keyframes_.begin());
    steps_.erase(steps_.begin(), steps_.begin() + (second - std::exchange(first_, second)));
    return true;
}

} // namespace cairn
