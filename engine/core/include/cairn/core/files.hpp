#pragma once

#include <cairn/core/error.hpp>

#include <filesystem>
#include <vector>

namespace cairn {

/// Refuses the note that Git LFS leaves in place of a file that it has not fetched, by a file's first 23 bytes or more.
/// The functions that read do so themselves.
Status check_not_lfs_pointer(std::string_view start);

/// Errors from these functions give the cause alone: the caller knows by which name the user knows the file.
Result<std::string> read_file(const std::filesystem::path& path);

/// A text file as UTF-8 with no byte-order mark, whether it was saved as UTF-8 or as marked UTF-16.
Result<std::string> read_text(const std::filesystem::path& path);

/// Replaces the file in one step, so that a failure leaves the old one whole. Makes missing folders.
Status write_file(const std::filesystem::path& path, std::string_view contents);

/// The same, and on the disk when it returns, so that it outlasts a power cut too.
Status write_file_durably(const std::filesystem::path& path, std::string_view contents);

/// Every file under `root`, sorted, as relative paths with forward slashes. Names that start with a dot are left out.
/// Links are followed, except those that loop.
std::vector<std::string> list_files(const std::filesystem::path& root, int deepest = 32);

struct Listing {
    std::vector<std::string> files;
    /// The links that lead back to themselves, or to a folder that they are in. Sorted.
    std::vector<std::string> loops;
};

/// What `list_files` gives, and the links that it does not follow.
Listing list_folder(const std::filesystem::path& root, int deepest = 32);

/// What changes when a file is saved.
struct FileStamp {
    std::uintmax_t size = 0;
    std::filesystem::file_time_type written;

    bool operator==(const FileStamp&) const = default;
};

/// Zeros for a file that is not there.
FileStamp stamp_of(const std::filesystem::path& path);

} // namespace cairn
