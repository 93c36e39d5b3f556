#pragma once

#include <cairn/core/error.hpp>

#include <filesystem>
#include <memory>

namespace cairn::os {

/// A temporary file that atomically replaces its target when it is committed.
///
/// It has no name until then, so nothing is left behind however the process ends. On a file system without unnamed
/// files (FAT, NFS, any on Windows) it is a hidden `.partial` file, and if the process is killed, the next process to
/// write in that folder removes it. Errors give the cause, but not the file's name.
class PendingFile {
public:
    static Result<PendingFile> create(const std::filesystem::path& target);

    PendingFile(PendingFile&& other) noexcept;
    PendingFile& operator=(PendingFile&&) = delete;
    ~PendingFile();

    /// The path to open in order to write the contents.
    std::filesystem::path path() const;

    /// Replaces the target, and creates missing folders. Call it inside a `termination::UninterruptibleScope`.
    Status commit();

private:
    struct State;
    explicit PendingFile(State state);

    std::unique_ptr<State> state_;
};

} // namespace cairn::os
