// Keeps sounds playing through loads and rewinds.
//
// What was being heard is held, and the Sounds run on provisional playbacks, so the simulation never depends on it.
// Before anything is heard again, each provisional playback is replaced by the held one that it continues.
#include "sound_system.hpp"

#include <algorithm>
#include <cmath>

namespace cairn {
namespace {

/// In seconds. A re-run that ends this near to the last tick that was heard has caught up with it.
constexpr double max_shortfall = 0.25;
/// In seconds. A sound that a re-run moves further than this is a different sound.
constexpr double max_correction = 0.5;

using PlaybackPointer = std::shared_ptr<Playback>;

/// Its Sound's position in seconds of the clip, counting on past the end.
double position_of(const Playback& playback) {
    if (playback.stage == Playback::Stage::ended) {
        return playback.clip->seconds() + playback.age * playback.speed;
    }
    return playback.stage == Playback::Stage::waiting ? playback.start_time : playback.sound_time;
}

double distance_between(const Playback& held, const Playback& fresh) {
    const double difference = position_of(held) - position_of(fresh);
    return std::abs(held.loop ? std::remainder(difference, held.clip->seconds()) : difference);
}

class Reconciler {
public:
    Reconciler(const World& world, const SoundRewind& rewind, std::span<const PlaybackPointer> playbacks)
        : world_(world), sounds_(store_of<Sound>(world)) {
        const auto seconds_from = [&](std::int64_t tick) {
            return std::abs(static_cast<double>(rewind.from_tick) - static_cast<double>(tick)) * world.tick_length;
        };
        has_caught_up_ = rewind.rerun_tick && seconds_from(*rewind.rerun_tick) <= max_shortfall;
        // A re-run can move a sound's start by as much as the time that it has covered.
        correction_ = has_caught_up_ ? std::min(seconds_from(rewind.to_tick) + world.tick_length, max_correction) : 0;
        is_after_step_ = rewind.rerun_tick == world.tick;
        for (const PlaybackPointer& playback : playbacks) {
            if (playback->stage != Playback::Stage::stopped && playback->standing != Playback::Standing::settled) {
                (playback->standing == Playback::Standing::held ? held_ : fresh_).push_back(playback);
            }
        }
    }

    void run() {
        match_by([](const PlaybackPointer& playback) {
            return std::tuple(playback->clip.get(), playback->entity.index, playback->entity.generation);
        });
        // A load, or a re-run that spawns one thing more, gives the same sound another handle.
        match_by([](const PlaybackPointer& playback) { return playback->clip.get(); });
        for (const PlaybackPointer& playback : held_) {
            playback->stage = Playback::Stage::stopped;
        }
        for (const PlaybackPointer& playback : fresh_) {
            start_late(*playback);
        }
    }

private:
    /// Null if the playback has ended, or its Sound was removed.
    Sound* sound_of(const Playback& playback) const {
        Sound* sound = world_.entities.exists(playback.entity) ? sounds_.find(playback.entity) : nullptr;
        return sound != nullptr && sound->playback.get() == &playback ? sound : nullptr;
    }

    bool continues(const Playback& held, const Playback& fresh) const {
        constexpr double rounding = 1e-9;
        if (distance_between(held, fresh) <= correction_ * std::max({1.0, held.speed, fresh.speed}) + rounding) {
            return true;
        }
        const Sound* sound = !has_caught_up_ && held.is_music ? sound_of(fresh) : nullptr;
        return sound != nullptr && sound->bus_index == SoundSystem::music && held.stage == Playback::Stage::playing;
    }

    /// Pairs each provisional playback with the nearest held one that has the same key, and forgets both.
    void match_by(const auto& key) {
        std::ranges::stable_sort(held_, {}, key);
        for (const PlaybackPointer& fresh : fresh_) {
            const PlaybackPointer* nearest = nullptr;
            for (const PlaybackPointer& held : std::ranges::equal_range(held_, key(fresh), {}, key)) {
                if (held->standing == Playback::Standing::held && continues(*held, *fresh) &&
                    (nearest == nullptr || distance_between(*held, *fresh) < distance_between(**nearest, *fresh))) {
                    nearest = &held;
                }
            }
            if (nearest != nullptr) {
                take_over(*nearest, *fresh);
            }
        }
        std::erase_if(held_, [](const auto& held) { return held->standing == Playback::Standing::settled; });
        std::erase_if(fresh_, [](const auto& fresh) { return fresh->stage == Playback::Stage::stopped; });
    }

    /// The held playback keeps the position that is heard, and its mixing parameters until the next tick.
    void take_over(const PlaybackPointer& held, Playback& fresh) const {
        const auto stage = fresh.stage == Playback::Stage::waiting ? Playback::Stage::playing : fresh.stage;
        if (std::exchange(held->stage, stage) != stage || stage == Playback::Stage::ended) {
            held->age = fresh.age;
        }
        held->standing = Playback::Standing::settled;
        held->entity = fresh.entity;
        held->sound_time = position_of(fresh);
        if (Sound* sound = sound_of(fresh)) {
            sound->playback = held;
        }
        fresh.stage = Playback::Stage::stopped;
    }

    /// Makes a playback look as if it had begun in this tick, part of the way through its clip.
    void start_late(Playback& playback) const {
        playback.standing = Playback::Standing::settled;
        if (playback.stage == Playback::Stage::ended) {
            playback.stage = Playback::Stage::stopped;
        } else if (playback.stage == Playback::Stage::playing) {
            const double position = static_cast<double>(playback.loops) * playback.clip->seconds() + playback.time;
            playback.age = is_after_step_ ? world_.tick_length : 0;
            playback.start_time = std::max(position - playback.speed * playback.age, 0.0);
        }
    }

    const World& world_;
    NativeStore<Sound>& sounds_;
    std::vector<PlaybackPointer> held_;
    std::vector<PlaybackPointer> fresh_;
    /// Whether ticks were run again up to the present, so that the player is to notice no jump in time.
    bool has_caught_up_ = false;
    /// Whether the playbacks have been stepped in the present tick.
    bool is_after_step_ = false;
    /// In real seconds: how far a sound may have moved and still be the same.
    double correction_ = 0;
};

} // namespace

void hold_playbacks(World& world) {
    SoundSystem& system = sound_system_of(world);
    system.rewind = {system.heard_tick, std::min(world.tick, system.rewind ? system.rewind->to_tick : world.tick)};
    NativeStore<Sound>& sounds = store_of<Sound>(world);
    std::vector<PlaybackPointer>& playbacks = system.playback_list.playbacks;
    std::erase_if(playbacks, [](const auto& playback) { return playback->stage == Playback::Stage::stopped; });
    // NOLINTNEXTLINE(modernize-loop-convert): the provisional playbacks are added to the same list.
    for (std::size_t index = 0, count = playbacks.size(); index < count; ++index) {
        Playback& playback = *playbacks[index];
        if (playback.entity.is_local()) {
            continue;
        }
        if (playback.standing == Playback::Standing::provisional || playback.stage == Playback::Stage::waiting) {
            playback.stage = Playback::Stage::stopped;
        }
        playback.standing = Playback::Standing::held;
        Sound* sound = world.entities.exists(playback.entity) ? sounds.find(playback.entity) : nullptr;
        if (sound != nullptr && sound->playback.get() == &playback) {
            sound->playback.reset();
            sound->restart_playback({world, playback.entity});
        }
    }
}

void reconcile_playbacks(const World& world) {
    SoundSystem& system = sound_system_of(world);
    if (const std::optional<SoundRewind> rewind = std::exchange(system.rewind, std::nullopt)) {
        std::vector<PlaybackPointer>& playbacks = system.playback_list.playbacks;
        Reconciler(world, *rewind, playbacks).run();
        std::erase_if(playbacks, [](const auto& playback) { return playback->stage == Playback::Stage::stopped; });
        system.heard_tick = world.tick;
    }
}

} // namespace cairn
