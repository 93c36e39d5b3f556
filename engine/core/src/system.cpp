#include <cairn/core/system.hpp>

#include <cstdlib>
#include <memory>

#ifdef __linux__
#include <malloc.h>
#include <sys/mman.h>
#endif

namespace cairn {

std::filesystem::path program_path() {
    std::error_code ignored;
    return std::filesystem::read_symlink("/proc/self/exe", ignored);
}

std::filesystem::path cache_folder() {
    for (const auto& [variable, under] :
         {std::pair("CAIRN_CACHE", ""), {"XDG_CACHE_HOME", "cairn"}, {"HOME", ".cache/cairn"}}) {
        if (const char* folder = std::getenv(variable); folder != nullptr && *folder != '\0') {
            return std::filesystem::path(folder) / under;
        }
    }
    return {};
}

void prefer_huge_pages([[maybe_unused]] void* block, [[maybe_unused]] std::size_t size) {
#ifdef __linux__
    constexpr std::size_t page = 4096;
    constexpr std::size_t huge_page = 2U << 20U;
    if (block != nullptr && std::align(page, 2 * huge_page, block, size) != nullptr) {
        madvise(block, size / page * page, MADV_HUGEPAGE);
    }
#endif
}

void keep_freed_memory() {
#ifdef __GLIBC__
    mallopt(M_TRIM_THRESHOLD, 256 << 20);
    // Setting the first stops this one from rising by itself, so it is put where it would have ended.
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
#endif
}

} // namespace cairn
