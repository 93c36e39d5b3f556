#include "sound_system.hpp"

#include <cairn/visuals/camera.hpp>
#include <cairn/world/native_part.hpp>

#include <cmath>

namespace cairn {
namespace {

using Stage = Playback::Stage;

/// In m/s.
constexpr double speed_of_sound = 343;
/// How long a playback stays listed after its end, in real seconds: longer than the ticks of any one frame.
constexpr double linger_seconds = 0.5;
/// In seconds of the clip. Music that is heard to its end this much before its Sound's end does not leave a silence.
constexpr double max_silence = 2;

Pose listener_pose(World& world) {
    // Only the mixer depends on the listener, so it may be local.
    const AccessScope scope(world, Access::any);
    Entity chosen;
    bool uses_camera_rotation = true;
    store_of<Listener>(world).each([&](Entity entity, const Listener& listener) {
        if (world.hierarchy.shown(entity)) {
            chosen = entity;
            uses_camera_rotation = listener.facing == ListenerFacing::camera;
        }
    });
    const View view = current_view(world);
    return {chosen ? world.transforms.world_position(chosen) : view.position,
            uses_camera_rotation ? view.rotation : world.transforms.world_rotation(chosen)};
}

/// Sound pressure falls as one over the distance. The window function that lights use fades it to zero at the range.
double falloff(const Sound& sound, double distance) {
    const double reach = distance / sound.range;
    const double window = 1 - reach * reach * reach * reach;
    // The comparison is false for NaN, so a distance that has overflowed is silent too.
    return reach < 1 ? window * window * sound.radius / std::max(distance, sound.radius) : 0;
}

/// The factor on the pitch for a speed away from the listener.
double doppler_shift(double speed, double strength) {
    constexpr double max_speed = speed_of_sound / 2;
    // Anything faster is treated as a teleport, or as a cut to another camera.
    if (!(std::abs(speed) < max_speed)) {
        return 1;
    }
    return speed_of_sound / (speed_of_sound + std::clamp(speed * strength, -max_speed, max_speed));
}

void spatialize(World& world, const Sound& sound, const Pose& listener, Playback& playback) {
    const bool was_spatial = std::exchange(playback.spatial, true);
    const double last_distance = glm::length(playback.offset);
    playback.offset =
        glm::conjugate(listener.rotation) * (world.transforms.world_position(playback.entity) - listener.position);
    playback.radius = sound.radius;
    const double distance = glm::length(playback.offset);
    playback.gain *= falloff(sound, distance);
    if (was_spatial && world.dt > 0) {
        playback.speed *= doppler_shift((distance - last_distance) / world.dt, sound.doppler);
    }
}

/// Advances a position in a clip, and returns how many times it has passed the end. Only a loop goes back.
double advance(double& time, double by, const Playback& playback) {
    // Prevents rounding from adding a tick to a sound that lasts a whole number of ticks.
    constexpr double rounding = 1e-9;
    const double start = playback.loop ? playback.loop_start : 0;
    const double length = (playback.loop ? playback.loop_end : playback.clip->seconds()) - start;
    time += by;
    const double laps = std::max(std::floor((time - start + rounding) / length), 0.0);
    time = playback.loop && laps > 0 ? std::max(time - laps * length, start) : time;
    return laps;
}

/// Advances the sound's time and what is heard of it, and returns whether the sound has reached its end.
bool advance(Sound& sound, Playback& playback, double seconds) {
    const double heard_laps = advance(playback.time, seconds * sound.pitch, playback);
    playback.loops += sound.loop ? static_cast<std::int64_t>(heard_laps) : 0;
    const double laps = advance(sound.time, seconds * sound.pitch, playback);
    playback.sound_time = sound.time;
    return laps > 0 && !sound.loop;
}

void apply_buses(const SoundSystem& system, const Sound& sound, Playback& playback) {
    const std::vector<double>& volumes = system.volumes.latest();
    const SoundBus& master = system.buses[SoundSystem::master];
    const SoundBus& bus = system.buses[sound.bus_index];
    playback.bus = sound.bus_index;
    playback.gain = sound.volume * volumes[SoundSystem::master] * master.volume *
                    (&bus == &master ? 1 : volumes[sound.bus_index] * bus.volume);
    playback.low_pass = lower_cut_off(master.low_pass, bus.low_pass);
    playback.high_pass = std::max(master.high_pass, bus.high_pass);
    playback.has_reverb = sound.reverb && (sound.spatial || !bus.real_time);
}

/// Whether music that played on through a rewind has been heard to its end, long before its Sound gets there.
bool has_run_out(const Sound& sound, const Playback& playback) {
    const double length = playback.clip->seconds();
    return !sound.loop && playback.time >= length && length - sound.time > max_silence;
}

/// Fades out an ended playback that would otherwise be cut off, because what is heard is far behind its Sound.
void fade_if_behind(Playback& playback, double tick_length) {
    if (playback.clip->seconds() - playback.time > linger_seconds * playback.speed) {
        const double left = std::max(linger_seconds - playback.age, 0.0);
        playback.gain *= left / (left + tick_length);
    }
}

void step_playback(World& world, SoundSystem& system, Sound& sound, const Pose& listener) {
    Playback& playback = *sound.playback;
    const SoundBus& bus = system.buses[sound.bus_index];
    const double seconds = bus.real_time ? world.tick_length : world.dt;
    playback.stage = Stage::playing;
    playback.loop = sound.loop;
    playback.speed = sound.pitch * seconds / world.tick_length;
    const double length = playback.clip->seconds();
    playback.loop_end = std::min(sound.loop_end.value_or(length), length);
    // A stretch that is empty, as it may be after the file has changed, counts from the start.
    playback.loop_start = sound.loop_start + 1e-3 <= playback.loop_end ? sound.loop_start : 0;
    playback.in_step = sound.in_step;
    apply_buses(system, sound, playback);
    playback.sound_time = sound.time;
    playback.is_music = sound.bus_index == SoundSystem::music;
    playback.priority = sound.priority;
    playback.real_time = bus.real_time;
    if (sound.spatial) {
        spatialize(world, sound, listener, playback);
    } else {
        playback.spatial = false;
    }
    if (seconds > 0 && advance(sound, playback, seconds)) {
        playback.stage = Stage::ended;
        playback.age = 0;
        system.ended.push_back(playback.entity);
        sound.playing = false;
        sound.time = 0;
        sound.playback.reset();
    }
}

Status notify_ended(World& world, std::vector<Entity>& ended) {
    NativeStore<Sound>& sounds = store_of<Sound>(world);
    // Sorted by entity, because the order in which the playbacks began is not saved.
    std::ranges::sort(ended, {}, [&](Entity entity) { return world.entities.serial(entity); });
    for (const Entity entity : ended) {
        CAIRN_TRY(send(world, entity, "on_sound_end", {}));
        // A handler may have removed the Sound, or played it again.
        if (const Sound* sound = sounds.find(entity); sound != nullptr && sound->destroy_at_end && !sound->playing) {
            // A local one ends for good, even in a tick that is taken back.
            const AccessScope scope(world, entity.side());
            destroy(world, entity);
        }
    }
    return {};
}

} // namespace

Status add_sound(World& world, const SoundSettings& settings) {
    world.add_service<SoundSystem>(world, settings);
    world.functions.append_range(sound_functions());
    // The volumes in an older save are ignored.
    world.save_hooks.push_back({
        .name = "sound",
        .save = [](World& saved) -> Result<Value> {
            return Map{{"variations", encode(sound_system_of(saved).variations.front())}};
        },
        .prepare =
            [](World& loaded, const SavedState& saved) {
                const Value* drawn = saved.state.find("variations");
                sound_system_of(loaded).variations.front() =
                    drawn != nullptr ? decode<Variations>(*drawn).value_or(Variations()) : Variations();
                hold_playbacks(loaded);
                return Status();
            },
    });
    constexpr PartTraits traits{.built_in = true, .marks_changes = true};
    CAIRN_TRY(register_part<Sound>(world, traits));
    CAIRN_TRY(register_part<ReverbZone>(world, traits));
    CAIRN_TRY(register_part<BusEffect>(world, traits));
    return register_part<Listener>(world, traits);
}

Status step_sound(World& world) {
    SoundSystem& system = sound_system_of(world);
    std::vector<std::shared_ptr<Playback>>& playbacks = system.playback_list.playbacks;
    if (world.rerunning && system.rewind) {
        system.rewind->rerun_tick = world.tick;
    } else {
        reconcile_playbacks(world);
        system.heard_tick = world.tick;
    }
    system.playback_list.clock = static_cast<double>(world.local_tick) * world.tick_length;
    if (playbacks.empty()) {
        return {};
    }
    system.refresh(world.assets);
    system.ended.clear();
    NativeStore<Sound>& sounds = store_of<Sound>(world);
    const Pose listener = listener_pose(world);
    step_acoustics(world, listener.position);
    // By index, because a restart adds a playback.
    for (std::size_t index = 0; index < playbacks.size(); ++index) { // NOLINT(modernize-loop-convert)
        Playback& playback = *playbacks[index];
        if (playback.standing == Playback::Standing::held || (world.rerunning && playback.entity.is_local())) {
            continue;
        }
        playback.age += world.tick_length;
        if (playback.stage == Stage::ended) {
            fade_if_behind(playback, world.tick_length);
        }
        if (playback.stage == Stage::ended || playback.stage == Stage::stopped) {
            continue;
        }
        Sound* sound = world.entities.alive(playback.entity) ? sounds.find(playback.entity) : nullptr;
        if (sound == nullptr || sound->playback.get() != &playback) {
            playback.stage = Stage::stopped;
        } else if (playback.clip != sound->loaded->clip || has_run_out(*sound, playback)) {
            sound->restart_playback({world, playback.entity});
        } else {
            sounds.mark_state_changed(sounds.slot_of(playback.entity));
            step_playback(world, system, *sound, listener);
        }
    }
    std::erase_if(playbacks, [](const auto& playback) {
        return playback->stage == Stage::stopped || (playback->stage == Stage::ended && playback->age > linger_seconds);
    });
    return notify_ended(world, system.ended);
}

} // namespace cairn
