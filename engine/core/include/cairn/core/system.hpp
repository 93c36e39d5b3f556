#pragma once

#include <cstddef>
#include <filesystem>

// What only the operating system knows or can do.
namespace cairn {

/// The file of the running program.
std::filesystem::path program_path();

/// The folder with the engine's `bin` and `share`: the one above the program's own. A C++ game is built elsewhere, and
/// has a link to it beside its program, with `.cairn` after the program's name.
std::filesystem::path engine_folder();

/// Where this user's caches of Cairn's go: `CAIRN_CACHE`, else the system's place for them. Empty if there is none.
std::filesystem::path cache_folder();

/// Where games keep this user's saves, each in a folder of its own. Empty if the system has no such place.
std::filesystem::path data_folder();

/// Sets an environment variable, unless the user has. Before any other thread is started.
void set_default_variable(const char* name, const char* value);

/// Waits until a file, or a folder's list of files, is on the disk. After false, `errno` says why not.
bool flush_to_disk(const std::filesystem::path& path);

/// For a large block that is walked through again and again: fewer, larger pages make that quicker.
void prefer_huge_pages(void* block, std::size_t size);

/// Stops the whole process from handing freed memory back at once, to fault it in again a moment later.
void keep_freed_memory();

} // namespace cairn
