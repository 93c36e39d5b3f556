#include "sound_desk.hpp"

#include <cairn/core/hash.hpp>
#include <cairn/visuals/camera.hpp>
#include <cairn/world/native_part.hpp>

#include <cmath>

namespace cairn {
namespace {

using Stage = Playback::Stage;

/// In m/s.
constexpr double speed_of_sound = 343;
/// How long a playback stays listed after its end, in real seconds: more than the ticks of any one frame.
constexpr double ring_out = 0.5;

Pose listener_pose(World& world) {
    Entity chosen;
    bool faces_as_camera = true;
    store_of<Listener>(world).each([&](Entity entity, const Listener& listener) {
        if (world.hierarchy.shown(entity)) {
            chosen = entity;
            faces_as_camera = listener.facing == ListenerFacing::camera;
        }
    });
    const View view = current_view(world);
    return {chosen ? world.transforms.world_position(chosen) : view.position,
            faces_as_camera ? view.rotation : world.transforms.world_rotation(chosen)};
}

/// Pressure falls as one over the distance. A light's window takes it smoothly to nothing at the range.
double falloff(const Sound& sound, double distance) {
    const double reach = distance / sound.range;
    const double window = 1 - reach * reach * reach * reach;
    // So written that a place too far away for a number is silent too.
    return reach < 1 ? window * window * sound.radius / std::max(distance, sound.radius) : 0;
}

/// What a speed away from the listener multiplies the pitch by.
double doppler_shift(double speed, double strength) {
    constexpr double fastest = speed_of_sound / 2;
    // Anything faster is taken for a jump, or a cut to another camera.
    if (!(std::abs(speed) < fastest)) {
        return 1;
    }
    return speed_of_sound / (speed_of_sound + std::clamp(speed * strength, -fastest, fastest));
}

void place(World& world, const Sound& sound, const Pose& listener, Playback& playback) {
    const bool was_placed = std::exchange(playback.spatial, true);
    const double last_distance = glm::length(playback.offset);
    playback.offset =
        glm::conjugate(listener.rotation) * (world.transforms.world_position(playback.entity) - listener.position);
    playback.radius = sound.radius;
    const double distance = glm::length(playback.offset);
    playback.gain *= falloff(sound, distance);
    if (was_placed && world.dt > 0) {
        playback.pace *= doppler_shift((distance - last_distance) / world.dt, sound.doppler);
    }
}

/// Whether it has reached its end.
bool advance(Sound& sound, Playback& playback, double seconds) {
    // So that a sound of a whole number of ticks does not last one more by rounding.
    constexpr double rounding = 1e-9;
    const double length = playback.clip->seconds();
    sound.time += seconds * sound.pitch;
    const double laps = std::floor((sound.time + rounding) / length);
    if (laps > 0 && !sound.loop) {
        return true;
    }
    sound.time = std::max(sound.time - laps * length, 0.0);
    playback.time = sound.time;
    playback.laps += static_cast<std::int64_t>(laps);
    return false;
}

void step_playback(World& world, SoundDesk& desk, Sound& sound, const Pose& listener) {
    Playback& playback = *sound.playback;
    const SoundBus& bus = desk.buses[sound.bus_index];
    const double seconds = bus.real_time ? world.tick_length : world.dt;
    playback.stage = Stage::playing;
    playback.loop = sound.loop;
    playback.pace = sound.pitch * seconds / world.tick_length;
    playback.gain =
        sound.volume * desk.buses[SoundDesk::master].volume * (sound.bus_index == SoundDesk::master ? 1 : bus.volume);
    playback.priority = sound.priority;
    playback.real_time = bus.real_time;
    if (sound.spatial) {
        place(world, sound, listener, playback);
    } else {
        playback.spatial = false;
    }
    if (seconds > 0 && advance(sound, playback, seconds)) {
        playback.stage = Stage::ended;
        playback.age = 0;
        desk.ended.push_back(playback.entity);
        sound.playing = false;
        sound.time = 0;
        sound.playback.reset();
    }
}

Status announce_ends(World& world, std::vector<Entity>& ended) {
    NativeStore<Sound>& sounds = store_of<Sound>(world);
    // The order in which they began is not saved.
    std::ranges::sort(ended, {}, [&](Entity entity) { return world.entities.serial(entity); });
    for (const Entity entity : ended) {
        CAIRN_TRY(send(world, entity, "on_sound_end", {}));
        // A handler may have removed it, or played it again.
        if (const Sound* sound = sounds.find(entity); sound != nullptr && sound->destroy_at_end && !sound->playing) {
            destroy(world, entity);
        }
    }
    return {};
}

Result<Value> save_volumes(World& world) {
    Map volumes;
    for (const SoundBus& bus : desk_of(world).buses) {
        volumes.push_back({bus.name, bus.volume});
    }
    return volumes;
}

Status restore_volumes(World& world, const SavedState& saved) {
    SoundDesk& desk = desk_of(world);
    // What was ringing out belongs to the game that was left.
    std::erase_if(desk.soundscape.playbacks, [](const auto& playback) { return playback->stage == Stage::ended; });
    for (SoundBus& bus : desk.buses) {
        if (const Value* volume = saved.state.find(bus.name)) {
            Result<BusSettings> settings = decode<BusSettings>(Map{{"volume", *volume}});
            CAIRN_TRY(settings);
            bus.volume = settings->volume;
        }
    }
    return {};
}

void hash_volumes(World& world, Hasher& hasher) {
    for (const SoundBus& bus : desk_of(world).buses) {
        hasher.add(bus.volume);
    }
}

} // namespace

Status add_sound(World& world, const SoundSettings& settings) {
    world.add_service<SoundDesk>(settings);
    world.functions.append_range(sound_functions());
    world.save_hooks.push_back(
        {.name = "sound", .save = save_volumes, .restore = restore_volumes, .hash = hash_volumes});
    CAIRN_TRY(register_part<Sound>(world, {.built_in = true}));
    return register_part<Listener>(world, {.built_in = true});
}

Status step_sound(World& world) {
    SoundDesk& desk = desk_of(world);
    std::vector<std::shared_ptr<Playback>>& playbacks = desk.soundscape.playbacks;
    if (playbacks.empty()) {
        return {};
    }
    desk.refresh(world.assets);
    desk.ended.clear();
    NativeStore<Sound>& sounds = store_of<Sound>(world);
    const Pose listener = listener_pose(world);
    // By index, because a reloaded file adds a playback.
    for (std::size_t index = 0; index < playbacks.size(); ++index) { // NOLINT(modernize-loop-convert)
        Playback& playback = *playbacks[index];
        playback.age += world.tick_length;
        if (playback.stage == Stage::ended || playback.stage == Stage::stopped) {
            continue;
        }
        Sound* sound = world.entities.alive(playback.entity) ? sounds.find(playback.entity) : nullptr;
        if (sound == nullptr || sound->playback.get() != &playback) {
            playback.stage = Stage::stopped;
        } else if (playback.clip != sound->loaded->clip) {
            sound->renew({world, playback.entity});
        } else {
            step_playback(world, desk, *sound, listener);
        }
    }
    std::erase_if(playbacks, [](const auto& playback) {
        return playback->stage == Stage::stopped || (playback->stage == Stage::ended && playback->age > ring_out);
    });
    return announce_ends(world, desk.ended);
}

} // namespace cairn
