#pragma once

#include <chrono>
#include <cstddef>

/// Everything that the engine needs from the operating system and the standard library lacks. The headers in this
/// folder are portable; `src/os` has one folder of implementations for each system.
namespace cairn::os {

/// Call it first in `main`. On Windows it connects the standard streams to any console that the program was started
/// from, and lifts the limits on the length of paths and the precision of sleeps.
void prepare_process();

/// Sets an environment variable unless it is already set. Call it before any other thread is started.
void set_default_variable(const char* name, const char* value);

/// The processor time that the calling thread has used.
std::chrono::nanoseconds thread_cpu_time();

/// Requests huge pages for a large block that is traversed often, which makes that quicker.
void prefer_huge_pages(void* block, std::size_t size);

/// Makes the process's allocator retain freed memory, so that the same pages are not released and faulted in again.
void retain_freed_memory();

} // namespace cairn::os
