#pragma once

#include <cairn/sound/clip.hpp>

namespace cairn {

struct World;

/// One unbroken run of a Sound, and how the listener hears it as of the last tick. Seeking, pausing or loading a save
/// stops it, and playing on is another. None of it is state: it follows from the parts' fields.
struct Playback {
    enum class Stage {
        /// No tick has ended since it was asked for, so all below `from` is yet to be filled in.
        waiting,
        playing,
        /// It has reached its end. It stays listed a little longer, for a device that is a frame or more behind.
        ended,
        stopped,
    };

    Entity entity;
    std::shared_ptr<const SoundClip> clip;
    /// Seconds into the clip at which it began.
    double from = 0;
    Stage stage = Stage::waiting;
    /// Real seconds since it began, or once it has ended, since then.
    double age = 0;

    /// Seconds into the clip, after `laps` whole ones.
    double time = 0;
    std::int64_t laps = 0;
    bool loop = false;
    /// Seconds of the clip that are heard in a real second. Zero while its bus is paused.
    double pace = 0;
    /// With its bus's and its falloff.
    double gain = 0;
    int priority = 0;
    /// Whether its bus goes on while the game is paused.
    bool real_time = false;

    bool spatial = false;
    /// From the listener, along the listener's axes.
    Vec3 offset{0};
    double radius = 0;
};

/// All that a device needs of a world.
struct Soundscape {
    /// Oldest first.
    std::vector<std::shared_ptr<Playback>> playbacks;
    /// How many may be heard at once.
    int voices = 0;
};

/// Null for a world without sound.
const Soundscape* soundscape_of(const World& world);

} // namespace cairn
