#pragma once

#include <cstddef>
#include <filesystem>

// What only the operating system knows or can do.
namespace cairn {

/// The file of the running program.
std::filesystem::path program_path();

/// Where this user's caches of Cairn's go: `CAIRN_CACHE`, else the system's place for them. Empty if there is none.
std::filesystem::path cache_folder();

/// For a large block that is walked through again and again: fewer, larger pages make that quicker.
void prefer_huge_pages(void* block, std::size_t size);

/// Stops the whole process from handing freed memory back at once, to fault it in again a moment later.
void keep_freed_memory();

} // namespace cairn
