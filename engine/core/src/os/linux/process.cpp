#include <cairn/core/os/process.hpp>

#include <cstdlib>
#include <ctime>
#include <memory>

#include <malloc.h>
#include <sys/mman.h>

namespace cairn::os {

void prepare_process() {}

void set_default_variable(const char* name, const char* value) {
    setenv(name, value, 0);
}

std::chrono::nanoseconds thread_cpu_time() {
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

void prefer_huge_pages(void* block, std::size_t size) {
    constexpr std::size_t page = 4096;
    constexpr std::size_t huge_page = 2U << 20U;
    if (block != nullptr && std::align(page, 2 * huge_page, block, size) != nullptr) {
        madvise(block, size / page * page, MADV_HUGEPAGE);
    }
}

void retain_freed_memory() {
#ifdef __GLIBC__
    mallopt(M_TRIM_THRESHOLD, 256 << 20);
    // Setting the trim threshold stops glibc from raising this one as needed, so it is set to the most it would reach.
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
#endif
}

} // namespace cairn::os
