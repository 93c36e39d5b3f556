#pragma once

#include <cairn/core/error.hpp>

#include <filesystem>

// Output files, whose paths the user chooses. Each may replace only a file of its own kind. Errors name the file.
namespace cairn {

struct OutputKind {
    /// With its article, as in "a recording".
    std::string_view name;
    /// Whether a file is of this kind, judged by its first 4 KiB.
    bool (*matches)(std::string_view start);
};

/// Whether the path is a pipe, a terminal, `/dev/null`, or a file that is already open such as `/dev/stdout`. A stream
/// is appended to, never replaced.
bool is_stream(const std::filesystem::path& path);

/// Fails unless the path names nothing, a stream, an empty file or a file of this kind. An empty path is no output.
Status check_output(const std::filesystem::path& path, const OutputKind& kind);

struct Output {
    std::filesystem::path path;
    OutputKind kind;
};

/// Calls `check_output` for each, and fails if two are the same file. A command calls it before it does any work.
Status check_outputs(std::initializer_list<Output> outputs);

/// `check_output`, then `write_file`.
Status write_output(const std::filesystem::path& path, const OutputKind& kind, std::string_view contents);

} // namespace cairn
