#include <cairn/sound/clip.hpp>

#include "sample_reader.hpp"

#include <algorithm>
#include <cmath>

namespace cairn {
namespace {

Result<SoundClip> read_clip(const SoundFile& file) {
    constexpr int min_rate = 1000;
    constexpr int max_rate = 384'000;
    constexpr std::int64_t max_seconds = 24 * 3600;
    Result<std::unique_ptr<SampleReader>> opened = open_samples(file.bytes);
    CAIRN_TRY(opened);
    SampleReader& reader = **opened;
    if (reader.channels > 2) {
        return fail("has {} channels: export it as mono or stereo", reader.channels);
    }
    if (reader.rate < min_rate || reader.rate > max_rate) {
        return fail("has {} samples a second, and must have {} to {}", reader.rate, min_rate, max_rate);
    }
    const std::int64_t frames = reader.count_frames();
    if (frames < 1) {
        return fail("has no samples");
    }
    if (frames > max_seconds * reader.rate) {
        return fail("does not say how long it is, so it may be cut short: export it again");
    }
    return SoundClip{file.file, file.bytes, reader.channels, reader.rate, frames};
}

} // namespace

Result<std::shared_ptr<const SoundClip>> open_clip(const SoundFile& file) {
    Result<SoundClip> clip = read_clip(file);
    if (!clip) {
        return in_file(std::move(clip.error()), file.file);
    }
    return std::make_shared<SoundClip>(std::move(*clip));
}

Status check_sound(const SoundFile& file) {
    // Encoders differ by a block or two in what an MP3 file's index counts.
    constexpr std::int64_t slack = 2 * 1152;
    Result<std::shared_ptr<const SoundClip>> opened = open_clip(file);
    CAIRN_TRY(opened);
    const SoundClip& clip = **opened;
    const std::unique_ptr<SampleReader> reader = *open_samples(clip.bytes);
    std::vector<float> samples(16384);
    std::int64_t frames = 0;
    while (const std::size_t more = reader->read(samples)) {
        frames += static_cast<std::int64_t>(more);
    }
    if (const std::int64_t declared = std::max(clip.frames, reader->declared_frames);
        frames == 0 || frames < declared - slack) {
        return in_file(fail("is damaged or cut short: it holds {:.2f} s of the {:.2f} s that it claims",
                            static_cast<double>(frames) / clip.rate, static_cast<double>(declared) / clip.rate)
                           .error(),
                       file.file);
    }
    return {};
}

struct SoundDecoder::State {
    explicit State(std::shared_ptr<const SoundClip> source)
        : clip(std::move(source)), reader(open_samples(clip->bytes).value_or(nullptr)) {}

    std::shared_ptr<const SoundClip> clip;
    std::unique_ptr<SampleReader> reader;
    bool is_exhausted = reader == nullptr;
};

SoundDecoder::SoundDecoder(std::shared_ptr<const SoundClip> clip) : state_(std::make_unique<State>(std::move(clip))) {}

SoundDecoder::~SoundDecoder() = default;

void SoundDecoder::seek(std::int64_t frame) {
    state_->is_exhausted = state_->reader == nullptr || frame >= state_->clip->frames || !state_->reader->seek(frame);
}

std::size_t SoundDecoder::read(std::span<float> samples) {
    // Lossy formats overshoot 1 a little. Anything far above that is clamped, because it would be deafening.
    constexpr float max_amplitude = 2;
    if (state_->is_exhausted) {
        return 0;
    }
    const std::size_t frames = state_->reader->read(samples);
    for (float& sample : samples.first(frames * state_->clip->channels)) {
        sample = std::isnan(sample) ? 0 : std::clamp(sample, -max_amplitude, max_amplitude);
    }
    return frames;
}

} // namespace cairn
