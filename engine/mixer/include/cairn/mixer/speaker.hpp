#pragma once

#include <memory>
#include <span>

namespace cairn {

struct World;

/// Plays what a world says is sounding. It opens the device when there is first something to play, and with none it
/// warns once and goes on looking for one.
class Speaker {
public:
    enum class Output {
        device,
        /// Nothing is mixed but by `render`.
        memory,
    };
    /// Frames in a second of `render`.
    static constexpr int memory_rate = 48000;

    explicit Speaker(Output output = Output::device);
    ~Speaker();

    /// Once a frame. The world may be another than last time.
    void follow(const World& world);
    /// For when no game is running.
    void silence();

    /// For `Output::memory`: mixes the next samples, left and right in turn.
    void render(std::span<float> samples);

    /// How many sounds have a voice.
    int voices() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace cairn
