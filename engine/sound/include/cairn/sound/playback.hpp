#pragma once

#include <cairn/sound/clip.hpp>

namespace cairn {

struct World;

/// One uninterrupted run of a Sound, and its mixing parameters as of the last tick. Seeking, pausing or loading a save
/// stops it, and resuming starts another. It is not saved, because it is derived from the parts' fields.
struct Playback {
    enum class Stage {
        /// No tick has ended since the playback was created, so the members from `time` on are not set yet.
        waiting,
        playing,
        /// The playback has reached its end. It stays listed briefly, for a device that is a frame or more behind.
        ended,
        stopped,
    };

    Entity entity;
    std::shared_ptr<const SoundClip> clip;
    /// The position in the clip at which the playback began, in seconds.
    double start_time = 0;
    Stage stage = Stage::waiting;
    /// Real seconds since the playback began or, once it has ended, since its end.
    double age = 0;

    /// The position in the clip in seconds, and the number of loops completed before it.
    double time = 0;
    std::int64_t loops = 0;
    bool loop = false;
    /// Seconds of the clip that are heard in a real second. Zero while its bus is paused.
    double speed = 0;
    /// Includes the bus volumes and the distance falloff.
    double gain = 0;
    int priority = 0;
    /// Whether its bus plays while the game is paused.
    bool real_time = false;

    bool spatial = false;
    /// The sound's position in the listener's space.
    Vec3 offset{0};
    double radius = 0;
};

/// Everything that the mixer reads from a world.
struct PlaybackList {
    /// Oldest first.
    std::vector<std::shared_ptr<Playback>> playbacks;
    /// The most playbacks that may be heard at once.
    int voices = 0;
};

/// Null for a world without sound.
const PlaybackList* playback_list_of(const World& world);

} // namespace cairn
