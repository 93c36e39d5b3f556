#pragma once

#include <cstddef>

// Hints to the operating system. Where it has no such thing, they do nothing.
namespace cairn {

/// For a large block that is walked through again and again: fewer, larger pages make that quicker.
void prefer_huge_pages(void* block, std::size_t size);

/// Stops the whole process from handing freed memory back at once, to fault it in again a moment later.
void keep_freed_memory();

} // namespace cairn
