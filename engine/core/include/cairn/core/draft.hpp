#pragma once

#include <cairn/core/error.hpp>

#include <filesystem>

namespace cairn {

/// A file that is being written, and replaces its target in one step once it is whole.
///
/// Until then it has no name, so however the process ends, nothing is left. Where the file system has no such files
/// (FAT, NFS), it is a hidden `.partial` file, and the next process to write in that folder removes one that a kill has
/// left. Errors give the cause alone.
class Draft {
public:
    static Result<Draft> of(const std::filesystem::path& target);

    Draft(Draft&& other) noexcept;
    Draft& operator=(Draft&&) = delete;
    ~Draft();

    /// What to open in order to write it.
    std::filesystem::path path() const;

    /// Makes missing folders. Call it while an `ending::Whole` exists.
    Status put_in_place();

private:
    Draft(std::filesystem::path target, int file, std::filesystem::path name);

    std::filesystem::path target_;
    /// Locked, which tells other processes that the draft is not abandoned.
    int file_;
    /// Empty while it has none.
    std::filesystem::path name_;
};

} // namespace cairn
