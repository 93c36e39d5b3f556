#pragma once

#include <cairn/core/error.hpp>

#include <filesystem>

// Files that are written where the user says. Each replaces only an earlier file of its own kind. Errors name the file.
namespace cairn {

struct OutputKind {
    /// With its article, as in "a recording".
    std::string_view name;
    /// Whether a file is one, from its first 4 KiB.
    bool (*is_one)(std::string_view start);
};

/// A pipe, a terminal, `/dev/null`, or a file that is already open such as `/dev/stdout`. It is added to, never
/// replaced.
bool is_stream(const std::filesystem::path& path);

/// Fails unless the path names nothing, a stream, an empty file or a file of this kind. An empty path is no output.
Status check_output(const std::filesystem::path& path, const OutputKind& kind);

struct Output {
    std::filesystem::path path;
    OutputKind kind;
};

/// For a command's start: `check_output` for each, and no two of them are one file.
Status check_outputs(std::initializer_list<Output> outputs);

/// `check_output`, then `write_file`.
Status write_output(const std::filesystem::path& path, const OutputKind& kind, std::string_view contents);

} // namespace cairn
