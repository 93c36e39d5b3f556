#pragma once

#include <cairn/core/error.hpp>

#include <cstdint>
#include <memory>
#include <span>

namespace cairn {

/// Bytes in memory, as a library's reading callbacks see a file.
struct MemoryFile {
    std::string_view bytes;
    std::int64_t position = 0;

    /// As `lseek` does, but never to outside the bytes.
    std::int64_t seek(std::int64_t offset, int whence);
    /// Gives how many there were.
    std::size_t read(void* into, std::size_t wanted);
};

/// A sound file that a library has open. It points into the file's bytes.
class SampleReader {
public:
    SampleReader() = default;
    SampleReader(const SampleReader&) = delete;
    SampleReader& operator=(const SampleReader&) = delete;
    virtual ~SampleReader() = default;

    /// Before anything is read. It may go through the whole file, without decoding it.
    virtual std::int64_t count_frames() = 0;
    virtual bool seek(std::int64_t frame) = 0;
    /// Gives the number of whole frames that it has written.
    virtual std::size_t read(std::span<float> samples) = 0;

    int channels = 0;
    int rate = 0;
    /// What its header says. Zero if it has none.
    std::int64_t claimed_frames = 0;
};

/// Whether MPEG audio starts here, after any tags and padding.
bool starts_as_mp3(std::string_view bytes);
/// Null if no MPEG audio is found near the start.
std::unique_ptr<SampleReader> open_mp3(std::string_view bytes);

/// Of any format that is read. An error gives the cause alone.
Result<std::unique_ptr<SampleReader>> open_samples(std::string_view bytes);

} // namespace cairn
