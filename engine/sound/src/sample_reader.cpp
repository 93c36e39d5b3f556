#include "sample_reader.hpp"

#include <sndfile.h>

#include <algorithm>

namespace cairn {
namespace {

/// Reads from memory with libsndfile.
class SndfileReader final : public SampleReader {
public:
    explicit SndfileReader(std::string_view bytes) : file_{bytes} {
        SF_VIRTUAL_IO calls{.get_filelen = on_size, .seek = on_seek, .read = on_read, .tell = on_tell};
        SF_INFO info{};
        handle_.reset(sf_open_virtual(&calls, SFM_READ, &info, &file_));
        channels = info.channels;
        rate = info.samplerate;
        declared_frames = info.frames;
    }

    bool is_open() const { return handle_ != nullptr; }

    std::int64_t count_frames() override { return declared_frames; }
    bool seek(std::int64_t frame) override { return sf_seek(handle_.get(), frame, SEEK_SET) >= 0; }

    std::size_t read(std::span<float> samples) override {
        return std::max<sf_count_t>(sf_readf_float(handle_.get(), samples.data(), std::ssize(samples) / channels), 0);
    }

private:
    static MemoryFile& file_of(void* user) { return *static_cast<MemoryFile*>(user); }
    static sf_count_t on_size(void* user) { return std::ssize(file_of(user).bytes); }
    static sf_count_t on_tell(void* user) { return file_of(user).position; }
    static sf_count_t on_seek(sf_count_t offset, int whence, void* user) { return file_of(user).seek(offset, whence); }
    static sf_count_t on_read(void* into, sf_count_t wanted, void* user) {
        return static_cast<sf_count_t>(file_of(user).read(into, std::max<sf_count_t>(wanted, 0)));
    }

    MemoryFile file_;
    std::unique_ptr<SNDFILE, int (*)(SNDFILE*)> handle_{nullptr, sf_close};
};

} // namespace

std::int64_t MemoryFile::seek(std::int64_t offset, int whence) {
    const std::int64_t end = std::ssize(bytes);
    const std::int64_t base = whence == SEEK_SET ? 0 : whence == SEEK_CUR ? position : end;
    return position = base + std::clamp(offset, -base, end - base);
}

std::size_t MemoryFile::read(void* into, std::size_t wanted) {
    const std::size_t count = bytes.copy(static_cast<char*>(into), wanted, position);
    position += static_cast<std::int64_t>(count);
    return count;
}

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
    // An MP3 file has no signature, and one that was cut from a stream starts in the middle of a block (an MPEG frame).
    if (std::unique_ptr<SampleReader> reader = open_mp3(bytes)) {
        return reader;
    }
    return is_known ? fail("is a damaged or unsupported sound file") : fail("is not a WAV, Ogg, FLAC or MP3 file");
}

} // namespace cairn
