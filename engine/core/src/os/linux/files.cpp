#include <cairn/core/os/files.hpp>

#include <cerrno>
#include <cstdio>
#include <optional>

#include <fcntl.h>
#include <unistd.h>

namespace cairn::os {
namespace {

namespace fs = std::filesystem;

std::error_code last_error() {
    return {errno, std::generic_category()};
}

/// The file descriptor of this process that a path leads to, such as 1 for `/dev/stdout`.
std::optional<int> descriptor_of(fs::path path) {
    constexpr int max_links = 40;
    std::error_code ignored;
    path = fs::absolute(path, ignored);
    for (int links = 0; links < max_links && fs::is_symlink(path, ignored); ++links) {
        if (fs::canonical(path.parent_path(), ignored) == fs::canonical("/proc/self/fd", ignored)) {
            return std::stoi(path.filename().string());
        }
        path = path.parent_path() / fs::read_symlink(path, ignored);
    }
    return std::nullopt;
}

} // namespace

std::vector<fs::directory_entry> folder_entries(const fs::path& folder) {
    std::vector<fs::directory_entry> entries;
    std::error_code error;
    for (fs::directory_iterator entry(folder, error), end; entry != end; entry.increment(error)) {
        entries.push_back(*entry);
    }
    return entries;
}

std::error_code flush_to_disk(const fs::path& path) {
    const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        return last_error();
    }
    // A file system that has nothing to flush may report EINVAL.
    const std::error_code error = fsync(file) == 0 || errno == EINVAL ? std::error_code() : last_error();
    close(file);
    return error;
}

bool is_in_virtual_folder(const fs::path& path) {
    return path.native().starts_with("/dev/") || path.native().starts_with("/proc/");
}

bool is_open_file(const fs::path& path) {
    return descriptor_of(path).has_value();
}

std::error_code append_to_stream(const fs::path& path, std::string_view contents) {
    // An open file is duplicated. Opening it again would give a separate position, and overwrite earlier output.
    const std::optional<int> descriptor = descriptor_of(path);
    const int file = descriptor ? dup(*descriptor) : open(path.c_str(), O_WRONLY | O_CLOEXEC);
    std::FILE* stream = file >= 0 ? fdopen(file, "w") : nullptr;
    const bool written =
        stream != nullptr && std::fwrite(contents.data(), 1, contents.size(), stream) == contents.size();
    return stream == nullptr || std::fclose(stream) != 0 || !written ? last_error() : std::error_code();
}

std::string to_file_name(const std::string& name) {
    return name;
}

std::string from_file_name(const std::string& file) {
    return file;
}

} // namespace cairn::os
