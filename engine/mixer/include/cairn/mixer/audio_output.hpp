#pragma once

#include <memory>
#include <span>

namespace cairn {

struct World;

/// Plays a world's sounds. It opens the audio device when there is first something to play. If there is no device, it
/// warns once and retries periodically.
class AudioOutput {
public:
    enum class Target {
        device,
        /// Samples are mixed only when `render` is called.
        memory,
    };
    /// The sample rate of `render`, in hertz.
    static constexpr int memory_rate = 48000;

    explicit AudioOutput(Target target = Target::device);
    ~AudioOutput();

    /// Call it once a frame. The world may differ from that of the last call.
    void update(const World& world);
    /// Stops every voice, for when no game is running.
    void stop_all();

    /// For `Target::memory`: mixes the next samples, interleaved left and right.
    void render(std::span<float> samples);

    /// How many sounds have a voice.
    int voices() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace cairn
