#include "player.hpp"

#include <algorithm>
#include <ranges>

namespace cairn {
namespace {

/// In one layer. There can be more only if a new clip is started on every tick of a long fade.
constexpr std::size_t max_tracks = 16;

void prefetch(const auto& items) {
    constexpr std::size_t cache_line = 64;
    const std::span bytes = std::as_bytes(std::span(items));
    for (std::size_t at = 0; at < bytes.size(); at += cache_line) {
        __builtin_prefetch(&bytes[at]);
    }
}

} // namespace

Track* AnimationPlayer::top_track(std::size_t layer) {
    const auto found = std::ranges::find_last(animator_.tracks, layer, &Track::layer_index);
    return found.empty() ? nullptr : &found.front();
}

double AnimationPlayer::speed_of(const Track& track) const {
    constexpr double fastest = 1000;
    return std::clamp(animator_.speed * track.speed * (track.motion != nullptr ? track.motion->speed : 1), -fastest,
                      fastest);
}

bool AnimationPlayer::has_finished(const Track& track) const {
    return track.motion == nullptr || has_ended(track, speed_of(track));
}

Status AnimationPlayer::play(const std::string& name, const PlayOptions& options) {
    const Result<std::size_t> layer = find_layer(options.layer);
    CAIRN_TRY(layer);
    const Result<const BoundMotion*> motion = find_motion(name);
    CAIRN_TRY(motion);
    Track* top = top_track(*layer);
    if (top == nullptr ? *motion != nullptr : top->motion != *motion || options.restart) {
        start(*layer, name, *motion, options);
    } else if (top != nullptr) {
        if (top->loop != options.loop.value_or(top->loop)) {
            top->phase -= top->loop ? std::floor(top->phase) : 0;
            top->loop = !top->loop;
            invalidate();
        }
        top->speed = options.speed.value_or(top->speed);
    }
    return {};
}

void AnimationPlayer::start(std::size_t layer, const std::string& name, const BoundMotion* motion,
                            const PlayOptions& options) {
    Track track{
        .layer = layer == 0 ? "" : animator_.layers[layer - 1].name,
        .clip = name,
        .speed = options.speed.value_or(1),
        .loop = options.loop.value_or(motion != nullptr ? motion->loop.value_or(animator_.loop) : true),
        .hold = options.hold.value_or(layer == 0),
        .fade = options.fade.value_or(layer == 0 && top_track(0) == nullptr ? 0 : animator_.fade),
        .motion = motion,
        .layer_index = layer,
    };
    track.phase = speed_of(track) < 0 ? 1 : 0;
    // A loop that has not yet faded out goes on from where it is, so that the feet do not cross.
    const auto is_same = [&](const Track& old) { return old.layer_index == layer && old.motion == motion && old.loop; };
    if (const auto old = std::ranges::find_last_if(animator_.tracks, is_same);
        !old.empty() && track.loop && !options.restart) {
        std::tie(track.phase, track.seconds, track.just_started) =
            std::tie(old.front().phase, old.front().seconds, old.front().just_started);
        track.leader = old.front().leader;
    }
    jumped_ |= track.fade == 0;
    has_changed_fields_ = true;
    looped_[layer] = false;
    animator_.clip = layer == 0 ? track.clip : animator_.clip;
    animator_.tracks.push_back(std::move(track));
    drop_hidden_tracks(layer);
    invalidate();
}

void AnimationPlayer::seek(Track& track, double seconds) {
    const double cycles = track.motion != nullptr ? seconds / BlendWeights(*track.motion).duration : 0;
    track.phase = track.loop ? cycles - std::floor(cycles) : std::clamp(cycles, 0.0, 1.0);
    track.seconds = seconds;
    track.just_started = true;
    jumped_ = true;
    invalidate();
}

/// Drops the tracks under one that has fully faded in, and the empty track of a layer that has faded out.
void AnimationPlayer::drop_hidden_tracks(std::size_t layer) {
    std::vector<Track>& tracks = animator_.tracks;
    double uncovered = 1;
    std::size_t kept = 0;
    std::pair<double, std::size_t> faintest{2, 0};
    for (std::size_t index = tracks.size(); index-- > 0;) {
        if (tracks[index].layer_index != layer) {
            continue;
        }
        const double presence = fade_weight(tracks[index]);
        const bool is_hidden = uncovered == 0 || (presence == 1 && tracks[index].motion == nullptr);
        if (!is_hidden && kept++ > 0) {
            faintest = std::min(faintest, {presence * uncovered, index});
        }
        uncovered *= 1 - presence;
        if (is_hidden) {
            tracks.erase(tracks.begin() + static_cast<std::ptrdiff_t>(index));
            faintest.second -= faintest.second > index ? 1 : 0;
        }
    }
    if (kept > max_tracks) {
        tracks.erase(tracks.begin() + static_cast<std::ptrdiff_t>(faintest.second));
    }
}

void AnimationPlayer::take_transition(std::size_t layer) {
    const Track* top = top_track(layer);
    const BoundMotion* playing = top != nullptr ? top->motion : nullptr;
    for (const auto& [declared, its_layer, to, condition] : transitions_) {
        // A transition with no `from` must not start its target again on every tick that its condition holds.
        const bool applies = declared->from.empty() ? to != playing : top != nullptr && declared->from == top->clip;
        const bool is_over = top == nullptr || (top->loop && playing != nullptr ? looped_[layer] : has_finished(*top));
        if (its_layer == layer && applies && (is_over || !declared->at_end) && condition.holds()) {
            start(layer, declared->to, to, {.fade = declared->fade, .restart = to == playing});
            return;
        }
    }
}

void AnimationPlayer::advance_layer(std::size_t layer, double dt) {
    thread_local std::vector<PassedEvent> passed;
    const Track* top = top_track(layer);
    // Root motion is blended as poses are.
    const double root_weight = root_ ? root_weight_of(layer) : 0;
    const auto mix = [](const RootDelta& from, const RootDelta& to, double weight) {
        return RootDelta{glm::mix(from.shift, to.shift, weight), glm::mix(from.yaw, to.yaw, weight)};
    };
    RootDelta of_layer = root_delta;
    for (Track& track : animator_.tracks) {
        if (track.layer_index != layer) {
            continue;
        }
        stale_ |= track.age < track.fade;
        has_changed_fields_ |= track.age != track.fade;
        // The margin makes twelve ticks of a sixtieth a whole fifth of a second.
        track.age = track.age + dt * (1 + 1e-6) < track.fade ? track.age + dt : track.fade;
        RootDelta own = track.motion != nullptr ? RootDelta() : root_delta;
        if (track.motion != nullptr && !has_finished(track)) {
            const BlendWeights blend_weights(*track.motion);
            const Track before{.phase = track.phase,
                               .seconds = track.seconds,
                               .loop = track.loop,
                               .just_started = track.just_started,
                               .leader = track.leader,
                               .motion = track.motion};
            advance(track, blend_weights, dt * speed_of(track));
            stale_ |= track.seconds != before.seconds;
            for (const auto& [point, weight] : std::views::zip(track.motion->points, blend_weights.weights)) {
                if (root_weight > 0 && weight > 0) {
                    const RootDelta part =
                        root_->between(point, cycles_of(point, before), cycles_of(point, track), track.loop);
                    own = {own.shift + part.shift * weight, own.yaw + part.yaw * weight};
                }
            }
            if (&track == top) {
                passed.clear();
                add_passed_events(before, track, blend_weights, passed);
                for (const auto& [event, clip] : passed) {
                    pending_events.push_back({event, clip->name, layer});
                }
                if (has_finished(track)) {
                    pending_events.push_back({nullptr, track.clip, layer});
                }
                looped_[layer] = speed_of(track) < 0 ? std::ceil(track.phase) != std::ceil(before.phase)
                                                     : std::floor(track.phase) != std::floor(before.phase);
            }
            has_changed_fields_ |= std::tie(track.phase, track.seconds, track.just_started, track.leader) !=
                                   std::tie(before.phase, before.seconds, before.just_started, before.leader);
        }
        of_layer = mix(of_layer, own, fade_weight(track));
    }
    root_delta = mix(root_delta, of_layer, root_weight);
}

double AnimationPlayer::root_weight_of(std::size_t layer) const {
    if (layer == 0) {
        return 1;
    }
    const AnimationLayer& declared = animator_.layers[layer - 1];
    const std::vector<float>& mask = masks_[layer].nodes;
    return declared.mode == LayerMode::replace ? declared.weight * (mask.empty() ? 1 : mask[root_->node()]) : 0;
}

void AnimationPlayer::prefetch_tracks() const {
    prefetch(std::span(this, 1));
    prefetch(std::span(&animator_, 1));
    prefetch(animator_.tracks);
    for (const Track& track : animator_.tracks) {
        if (track.motion != nullptr) {
            prefetch(track.motion->points);
            __builtin_prefetch(track.motion->axes[0]);
        }
    }
}

void AnimationPlayer::prefetch_pose() const {
    prefetch(previous_.blocks);
    prefetch(matrices_);
}

void AnimationPlayer::step(double dt, bool is_shown) {
    pending_events.clear();
    root_delta = {};
    has_changed_fields_ = !animator_.triggered.empty();
    const std::size_t old_track_count = animator_.tracks.size();
    for (std::size_t layer = 0; layer < masks_.size(); ++layer) {
        take_transition(layer);
        if (const Track* top = top_track(layer);
            top != nullptr && top->motion != nullptr && !top->hold && has_finished(*top)) {
            start(layer, "", nullptr, {});
        }
        advance_layer(layer, dt);
        drop_hidden_tracks(layer);
    }
    has_changed_fields_ |= animator_.tracks.size() != old_track_count;
    for (const std::string& name : std::exchange(animator_.triggered, {})) {
        if (const auto parameter = animator_.parameters.find(name); parameter != animator_.parameters.end()) {
            parameter->second = false;
        }
    }
    if (!animator_.placed.empty() && animator_.placed_fade > 0) {
        stale_ = true;
        animator_.placed_weight = std::max(animator_.placed_weight - dt / animator_.placed_fade, 0.0);
        animator_.placed.resize(animator_.placed_weight > 0 ? animator_.placed.size() : 0);
        has_changed_fields_ = true;
    }
    has_interpolated_ = false;
    if (!is_shown) {
        // The next tick that is shown comes from the last pose that was.
        previous_.blocks.clear();
        jumped_ = matrices_.empty();
        return;
    }
    if (std::exchange(jumped_, false) || (!stale_ && animator_.placed.empty())) {
        previous_.blocks.clear();
    } else if (stale_) {
        std::swap(previous_, pose_);
    } else {
        // Physics may move the placed nodes later in this tick.
        previous_ = pose_;
    }
    matrices();
}

} // namespace cairn
