#pragma once

#include <cairn/sound/clip.hpp>

#include <atomic>

namespace cairn::audio {

/// All of a clip's samples.
using Samples = std::shared_ptr<const std::vector<float>>;

/// Decodes short clips once, however often they are played.
class SampleCache {
public:
    /// Null for a clip that is long enough to be streamed.
    Samples find(const std::shared_ptr<const SoundClip>& clip);

private:
    std::map<std::weak_ptr<const SoundClip>, Samples, std::owner_less<>> decoded_;
};

/// The samples that one voice plays. The mixer's own thread pulls them, so a long frame cannot starve it.
class Feed {
public:
    struct Start {
        std::shared_ptr<const SoundClip> clip;
        /// Null to decode as it plays.
        Samples samples;
        /// Of the clip. Any more than its length count as laps.
        double seconds = 0;
        std::int64_t lap = 0;
        /// 1 or 2, whatever the clip has.
        int channels = 2;
    };

    explicit Feed(Start start);

    int channels() const { return channels_; }
    int rate() const { return clip_->rate; }

    /// It ends with that lap, or with nothing never. Any thread may call it.
    void end_after(std::optional<std::int64_t> lap);

    /// Gives how many of the samples it has filled: fewer than all at the end.
    std::size_t pull(std::span<float> samples);

private:
    void seek(std::int64_t frame);
    /// Gives the next of the clip's samples in this lap, and at most so many frames of them.
    std::span<const float> read(std::size_t frames);

    std::shared_ptr<const SoundClip> clip_;
    Samples samples_;
    std::optional<SoundDecoder> decoder_;
    std::array<float, 1024> decoded_{};
    int channels_;
    std::int64_t frame_ = 0;
    std::int64_t lap_ = 0;
    std::atomic<std::int64_t> last_lap_ = 0;
    /// Rises to 1 after a start in mid-wave, which would click.
    float fade_ = 1;
};

} // namespace cairn::audio
