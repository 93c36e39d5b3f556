#pragma once

#include <cairn/core/error.hpp>

#include <cstdint>
#include <memory>
#include <span>

namespace cairn {

/// Presents bytes in memory as a file, for a decoding library's I/O callbacks.
struct MemoryFile {
    std::string_view bytes;
    std::int64_t position = 0;

    /// Like `lseek`, but clamps the position to the bytes.
    std::int64_t seek(std::int64_t offset, int whence);
    /// Returns the number of bytes read.
    std::size_t read(void* into, std::size_t wanted);
};

/// A sound file that is open in a decoding library. The file's bytes must outlive it.
class SampleReader {
public:
    SampleReader() = default;
    SampleReader(const SampleReader&) = delete;
    SampleReader& operator=(const SampleReader&) = delete;
    virtual ~SampleReader() = default;

    /// Call it before reading. It may scan the whole file, without decoding it.
    virtual std::int64_t count_frames() = 0;
    virtual bool seek(std::int64_t frame) = 0;
    /// Returns the number of whole frames written to `samples`.
    virtual std::size_t read(std::span<float> samples) = 0;

    int channels = 0;
    int rate = 0;
    /// The length that the file's header declares, or zero if there is no such header.
    std::int64_t declared_frames = 0;
};

/// Whether MPEG audio starts here, after any tags and padding.
bool starts_as_mp3(std::string_view bytes);
/// Null if no MPEG audio is found near the start.
std::unique_ptr<SampleReader> open_mp3(std::string_view bytes);

/// Opens a file of any supported format. An error gives the cause without the file's name.
Result<std::unique_ptr<SampleReader>> open_samples(std::string_view bytes);

} // namespace cairn
