#include <cairn/sound/clip.hpp>

#include <sndfile.h>

#include <algorithm>
#include <cmath>
#include <cstring>

namespace cairn {
namespace {

/// libsndfile, reading from memory.
class OpenFile {
public:
    explicit OpenFile(std::string_view bytes) : bytes_(bytes) {
        SF_VIRTUAL_IO calls{.get_filelen = size, .seek = seek, .read = read, .tell = tell};
        handle_.reset(sf_open_virtual(&calls, SFM_READ, &info_, this));
    }
    OpenFile(const OpenFile&) = delete;
    OpenFile& operator=(const OpenFile&) = delete;

    /// Null if the bytes are of no format that it knows.
    SNDFILE* handle() const { return handle_.get(); }
    const SF_INFO& info() const { return info_; }

private:
    struct Close {
        void operator()(SNDFILE* file) const { sf_close(file); }
    };

    static OpenFile& of(void* user) { return *static_cast<OpenFile*>(user); }
    static sf_count_t size(void* user) { return std::ssize(of(user).bytes_); }
    static sf_count_t tell(void* user) { return of(user).at_; }

    static sf_count_t seek(sf_count_t offset, int whence, void* user) {
        const sf_count_t end = size(user);
        const sf_count_t base = whence == SEEK_SET ? 0 : whence == SEEK_CUR ? tell(user) : end;
        return of(user).at_ = base + std::clamp(offset, -base, end - base);
    }

    static sf_count_t read(void* into, sf_count_t wanted, void* user) {
        OpenFile& file = of(user);
        const sf_count_t count = std::clamp<sf_count_t>(wanted, 0, size(user) - file.at_);
        std::memcpy(into, file.bytes_.data() + file.at_, count);
        file.at_ += count;
        return count;
    }

    std::string_view bytes_;
    sf_count_t at_ = 0;
    SF_INFO info_{};
    std::unique_ptr<SNDFILE, Close> handle_;
};

Status check_header(const OpenFile& file) {
    constexpr int lowest_rate = 1000;
    constexpr int highest_rate = 384'000;
    constexpr std::int64_t most_seconds = 24 * 3600;
    if (file.handle() == nullptr) {
        return sf_error(nullptr) == SF_ERR_UNRECOGNISED_FORMAT ? fail("is not a WAV, Ogg, FLAC or MP3 file")
                                                               : fail("is a damaged or unsupported sound file");
    }
    const SF_INFO& info = file.info();
    if (info.channels > 2) {
        return fail("has {} channels: export it as mono or stereo", info.channels);
    }
    if (info.samplerate < lowest_rate || info.samplerate > highest_rate) {
        return fail("has {} samples a second, and must have {} to {}", info.samplerate, lowest_rate, highest_rate);
    }
    if (info.frames < 1) {
        return fail("has no samples");
    }
    if (info.frames > most_seconds * info.samplerate) {
        return fail("does not say how long it is, so it may be cut short: export it again");
    }
    return {};
}

} // namespace

Result<std::shared_ptr<const SoundClip>> open_clip(const SoundFile& file) {
    const OpenFile opened(file.bytes);
    if (Status sound = check_header(opened); !sound) {
        return in_file(std::move(sound.error()), file.file);
    }
    const SF_INFO& info = opened.info();
    return std::make_shared<SoundClip>(file.file, file.bytes, info.channels, info.samplerate, info.frames);
}

Status check_sound(const SoundFile& file) {
    // The length of an MP3 file with no index is an estimate, which may be out by a block or two.
    constexpr std::int64_t slack = 2 * 1152;
    const Result<std::shared_ptr<const SoundClip>> opened = open_clip(file);
    if (!opened) {
        return std::unexpected(opened.error());
    }
    const SoundClip& clip = **opened;
    SoundDecoder decoder(*opened);
    std::vector<float> samples(16384);
    std::int64_t frames = 0;
    while (const std::size_t more = decoder.read(samples)) {
        frames += static_cast<std::int64_t>(more);
    }
    if (frames == 0 || frames < clip.frames - slack) {
        return in_file(fail("is damaged or cut short: it holds {:.2f} s of the {:.2f} s that it claims",
                            static_cast<double>(frames) / clip.rate, clip.seconds())
                           .error(),
                       file.file);
    }
    return {};
}

struct SoundDecoder::State {
    explicit State(std::shared_ptr<const SoundClip> source) : clip(std::move(source)), file(clip->bytes) {}

    std::shared_ptr<const SoundClip> clip;
    OpenFile file;
    bool lost = file.handle() == nullptr;
};

SoundDecoder::SoundDecoder(std::shared_ptr<const SoundClip> clip) : state_(std::make_unique<State>(std::move(clip))) {}

SoundDecoder::~SoundDecoder() = default;

void SoundDecoder::seek(std::int64_t frame) {
    SNDFILE* file = state_->file.handle();
    state_->lost = file == nullptr || frame >= state_->clip->frames || sf_seek(file, frame, SEEK_SET) < 0;
}

std::size_t SoundDecoder::read(std::span<float> samples) {
    // Lossy formats overshoot 1 a little. Far more would only deafen.
    constexpr float loudest = 2;
    if (state_->lost) {
        return 0;
    }
    const int channels = state_->clip->channels;
    const sf_count_t frames =
        std::max<sf_count_t>(sf_readf_float(state_->file.handle(), samples.data(), std::ssize(samples) / channels), 0);
    for (float& sample : samples.first(frames * channels)) {
        sample = std::isnan(sample) ? 0 : std::clamp(sample, -loudest, loudest);
    }
    return frames;
}

} // namespace cairn
