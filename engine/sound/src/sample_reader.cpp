#include "sample_reader.hpp"

#include <sndfile.h>

#include <algorithm>
#include <cstring>

namespace cairn {
namespace {

/// libsndfile, reading from memory.
class SndfileReader final : public SampleReader {
public:
    explicit SndfileReader(std::string_view bytes) : bytes_(bytes) {
        SF_VIRTUAL_IO calls{.get_filelen = size, .seek = move, .read = copy, .tell = tell};
        SF_INFO info{};
        handle_.reset(sf_open_virtual(&calls, SFM_READ, &info, this));
        channels = info.channels;
        rate = info.samplerate;
        claimed_frames = info.frames;
    }

    bool is_open() const { return handle_ != nullptr; }

    std::int64_t count_frames() override { return claimed_frames; }
    bool seek(std::int64_t frame) override { return sf_seek(handle_.get(), frame, SEEK_SET) >= 0; }

    std::size_t read(std::span<float> samples) override {
        return std::max<sf_count_t>(sf_readf_float(handle_.get(), samples.data(), std::ssize(samples) / channels), 0);
    }

private:
    static SndfileReader& of(void* user) { return *static_cast<SndfileReader*>(user); }
    static sf_count_t size(void* user) { return std::ssize(of(user).bytes_); }
    static sf_count_t tell(void* user) { return of(user).at_; }

    static sf_count_t move(sf_count_t offset, int whence, void* user) {
        const sf_count_t end = size(user);
        const sf_count_t base = whence == SEEK_SET ? 0 : whence == SEEK_CUR ? tell(user) : end;
        return of(user).at_ = base + std::clamp(offset, -base, end - base);
    }

    static sf_count_t copy(void* into, sf_count_t wanted, void* user) {
        SndfileReader& file = of(user);
        const sf_count_t count = std::clamp<sf_count_t>(wanted, 0, size(user) - file.at_);
        std::memcpy(into, file.bytes_.data() + file.at_, count);
        file.at_ += count;
        return count;
    }

    std::string_view bytes_;
    sf_count_t at_ = 0;
    std::unique_ptr<SNDFILE, int (*)(SNDFILE*)> handle_{nullptr, sf_close};
};

} // namespace

Result<std::unique_ptr<SampleReader>> open_samples(std::string_view bytes) {
    bool is_known = starts_as_mp3(bytes);
    if (!is_known) {
        if (auto reader = std::make_unique<SndfileReader>(bytes); reader->is_open()) {
            return reader;
        }
        if (is_known = sf_error(nullptr) != SF_ERR_UNRECOGNISED_FORMAT; is_known && !bytes.starts_with("ID3")) {
            return fail("is a damaged or unsupported sound file");
        }
    }
    // An MP3 file has no signature, and one that was cut from a stream starts in the middle of a block.
    if (std::unique_ptr<SampleReader> reader = open_mp3(bytes)) {
        return reader;
    }
    return is_known ? fail("is a damaged or unsupported sound file") : fail("is not a WAV, Ogg, FLAC or MP3 file");
}

} // namespace cairn
