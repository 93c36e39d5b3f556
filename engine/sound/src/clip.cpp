#include <cairn/assets/types/sound.hpp>
#include <cairn/sound/clip.hpp>

#include "sample_reader.hpp"

#include <algorithm>
#include <cmath>

namespace cairn {
namespace {

Result<SoundClip> read_clip(const SoundFile& file) {
    constexpr int lowest_rate = 1000;
    constexpr int highest_rate = 384'000;
    constexpr std::int64_t most_seconds = 24 * 3600;
    Result<std::unique_ptr<SampleReader>> opened = open_samples(file.bytes);
    CAIRN_TRY(opened);
    SampleReader& reader = **opened;
    if (reader.channels > 2) {
        return fail("has {} channels: export it as mono or stereo", reader.channels);
    }
    if (reader.rate < lowest_rate || reader.rate > highest_rate) {
        return fail("has {} samples a second, and must have {} to {}", reader.rate, lowest_rate, highest_rate);
    }
    const std::int64_t frames = reader.count_frames();
    if (frames < 1) {
        return fail("has no samples");
    }
    if (frames > most_seconds * reader.rate) {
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
    const Result<std::shared_ptr<const SoundClip>> opened = open_clip(file);
    if (!opened) {
        return std::unexpected(opened.error());
    }
    const SoundClip& clip = **opened;
    const std::unique_ptr<SampleReader> reader = *open_samples(clip.bytes);
    std::vector<float> samples(16384);
    std::int64_t frames = 0;
    while (const std::size_t more = reader->read(samples)) {
        frames += static_cast<std::int64_t>(more);
    }
    if (const std::int64_t claimed = std::max(clip.frames, reader->claimed_frames);
        frames == 0 || frames < claimed - slack) {
        return in_file(fail("is damaged or cut short: it holds {:.2f} s of the {:.2f} s that it claims",
                            static_cast<double>(frames) / clip.rate, static_cast<double>(claimed) / clip.rate)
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
    bool lost = reader == nullptr;
};

SoundDecoder::SoundDecoder(std::shared_ptr<const SoundClip> clip) : state_(std::make_unique<State>(std::move(clip))) {}

SoundDecoder::~SoundDecoder() = default;

void SoundDecoder::seek(std::int64_t frame) {
    state_->lost = state_->reader == nullptr || frame >= state_->clip->frames || !state_->reader->seek(frame);
}

std::size_t SoundDecoder::read(std::span<float> samples) {
    // Lossy formats overshoot 1 a little. Far more would only deafen.
    constexpr float loudest = 2;
    if (state_->lost) {
        return 0;
    }
    const std::size_t frames = state_->reader->read(samples);
    for (float& sample : samples.first(frames * state_->clip->channels)) {
        sample = std::isnan(sample) ? 0 : std::clamp(sample, -loudest, loudest);
    }
    return frames;
}

} // namespace cairn
