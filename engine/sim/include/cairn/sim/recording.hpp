#pragma once

#include <cairn/core/bytes.hpp>
#include <cairn/sim/sim.hpp>

#include <fstream>
#include <mutex>

// A recording is a header, then all that reached the game from outside, in order. docs/replay.md has the layout.
namespace cairn {

/// The first bytes of every recording.
inline constexpr std::string_view recording_magic = "CAIRNREC";

struct RecordingHeader {
    /// See `engine_build`.
    std::string engine;
    std::uint64_t seed = 0;
    /// The game's `Settings`, encoded.
    Value settings;
    /// The picture's size and scale when the game loaded.
    InputRecord initial_input;
    /// A hash of each of the game's files, by path.
    std::map<std::string, std::uint64_t> files;
};

/// The low 32 bits of each state hash, by name.
using Checkpoint = std::map<std::string, std::uint32_t>;

Checkpoint to_checkpoint(const StateHashes& hashes);

namespace recorded {

/// One tick.
struct Tick {
    InputRecord input;
};
/// The result of one of the game's `Storage` queries.
struct QueryResult {
    std::string topic;
    Result<Value> value;
};
/// A change made by hand between two ticks.
struct Edit {
    Value change;
};
/// Files were read again, which a replay cannot do.
struct Reload {
    /// Empty for code that was typed in the debugger.
    std::string files;
};
/// The error that ended the run.
struct Failure {
    std::string error;
};

} // namespace recorded

using RecordedEvent = std::variant<recorded::Tick, Checkpoint, recorded::QueryResult, recorded::Edit, recorded::Reload,
                                   recorded::Failure>;

class RecordingWriter {
public:
    RecordingWriter() = default;
    RecordingWriter(const RecordingWriter&) = delete;
    RecordingWriter& operator=(const RecordingWriter&) = delete;
    ~RecordingWriter();

    Status open(const std::filesystem::path& path, const RecordingHeader& header);
    void add(const RecordedEvent& event);
    /// What has been added can be read from now on, even if the process is killed. Any thread may call it.
    Status flush();
    /// Windows cannot delete a file that is open.
    void close() { file_.close(); }

private:
    std::mutex mutex_;
    std::ofstream file_;
    ByteWriter block_;
    InputRecord last_input_;
    /// In the order of their first mention, with the last value written for each.
    std::vector<std::pair<std::string, std::uint32_t>> hashes_;
};

/// For untrusted bytes.
class RecordingReader {
public:
    /// A recording that stops in the middle of a block, as after a kill, is read up to there.
    static Result<RecordingReader> open(std::string_view bytes);

    const RecordingHeader& header() const { return header_; }
    /// The format that it was written in.
    std::uint32_t version() const { return version_; }

    /// Nothing at the end.
    Result<std::optional<RecordedEvent>> next();

private:
    Checkpoint read_checkpoint(ByteReader& in);

    std::uint32_t version_ = 0;
    RecordingHeader header_;
    std::string events_;
    std::size_t offset_ = 0;
    InputRecord last_input_;
    std::vector<std::pair<std::string, std::uint32_t>> hashes_;
};

} // namespace cairn
