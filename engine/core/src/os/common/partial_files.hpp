#pragma once

#include <filesystem>

// The hidden files that a `PendingFile` is written to, where it must have a name.
namespace cairn::os {

/// A name that `list_files` skips. It is random, so that no other writer uses it.
std::filesystem::path partial_name(const std::filesystem::path& folder);

/// Only the first call for each folder scans it, because the import cache has thousands of files.
void for_each_old_partial_file(const std::filesystem::path& folder, void (*visit)(const std::filesystem::path&));

/// The target's nearest ancestor that exists, which is on the file system that the target will be on.
std::filesystem::path existing_ancestor(const std::filesystem::path& target);

} // namespace cairn::os
