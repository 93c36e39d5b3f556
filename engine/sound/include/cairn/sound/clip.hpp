#pragma once

#include <cairn/assets/library.hpp>
#include <cairn/assets/types/sound.hpp>

namespace cairn {

/// One version of a sound file, whose header is sound. It never changes, so any thread may decode it.
struct SoundClip {
    /// For errors.
    std::string file;
    std::string bytes;
    /// 1 or 2.
    int channels = 1;
    /// Frames in a second. A frame is one sample of each channel.
    int rate = 48000;
    /// At least 1.
    std::int64_t frames = 1;

    double seconds() const { return static_cast<double>(frames) / rate; }
};

/// Decodes nothing: it reads the header, or counts an MP3 file's blocks.
Result<std::shared_ptr<const SoundClip>> open_clip(const SoundFile& file);

/// Decodes all of it, which also finds a file that is damaged or cut short.
Status check_sound(const SoundFile& file);

/// Turns a clip into samples, which are finite whatever the file holds.
class SoundDecoder {
public:
    explicit SoundDecoder(std::shared_ptr<const SoundClip> clip);
    ~SoundDecoder();

    /// If there is no such frame, there is nothing more to read.
    void seek(std::int64_t frame);
    /// Fills `samples` with whole frames, and gives their number: fewer at the end, or where the file is damaged.
    std::size_t read(std::span<float> samples);

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace cairn
