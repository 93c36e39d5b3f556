#pragma once

#include <cairn/assets/library.hpp>
#include <cairn/assets/types/sound.hpp>

namespace cairn {

/// One version of a sound file, with a valid header. It is immutable, so any thread may decode it.
struct SoundClip {
    /// The file's name, for errors.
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

/// Reads the header, or counts an MP3 file's blocks, without decoding any samples.
Result<std::shared_ptr<const SoundClip>> open_clip(const SoundFile& file);

/// Decodes the whole file, to detect one that is damaged or truncated.
Status check_sound(const SoundFile& file);

/// Turns a clip into samples, which are finite whatever the file holds.
class SoundDecoder {
public:
    explicit SoundDecoder(std::shared_ptr<const SoundClip> clip);
    ~SoundDecoder();

    /// After a seek to a frame that does not exist, `read` returns zero.
    void seek(std::int64_t frame);
    /// Fills `samples` with whole frames, and returns their number: fewer at the end, or where the file is damaged.
    std::size_t read(std::span<float> samples);

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace cairn
