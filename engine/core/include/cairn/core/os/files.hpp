#pragma once

#include <filesystem>
#include <string_view>
#include <system_error>
#include <vector>

namespace cairn::os {

/// In no order, and empty after an error. On Windows the standard library's iterator stops at 260 characters.
std::vector<std::filesystem::directory_entry> folder_entries(const std::filesystem::path& folder);

/// Waits until a file's contents, or a folder's entries, are on the disk.
std::error_code flush_to_disk(const std::filesystem::path& path);

/// Whether the path is in a folder that the system generates, where a link leads to a file that is already open.
bool is_in_virtual_folder(const std::filesystem::path& path);

/// Whether the path leads to one of this process's open files, as `/dev/stdout` does.
bool is_open_file(const std::filesystem::path& path);

/// Writes to a pipe or a device, or to one of this process's open files at its current position.
std::error_code append_to_stream(const std::filesystem::path& path, std::string_view contents);

/// The name that a file is given on this system. Windows takes `con.save` for a device, so there that gains an
/// underscore.
std::string to_file_name(const std::string& name);
std::string from_file_name(const std::string& file);

} // namespace cairn::os
