#include <cairn/core/system.hpp>

#include <cerrno>
#include <cstdlib>
#include <memory>

#ifdef __linux__
#include <fcntl.h>
#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>
#endif

namespace cairn {
namespace {

/// Each place is an environment variable, and a path under the folder that it names.
std::filesystem::path under_first_of(std::initializer_list<std::pair<const char*, const char*>> places) {
    for (const auto& [variable, under] : places) {
        if (const char* folder = std::getenv(variable); folder != nullptr && *folder != '\0') {
            return std::filesystem::path(folder) / under;
        }
    }
    return {};
}

} // namespace

std::filesystem::path program_path() {
    std::error_code ignored;
    return std::filesystem::read_symlink("/proc/self/exe", ignored);
}

std::filesystem::path engine_folder() {
    std::error_code ignored;
    const std::filesystem::path link = program_path() += ".cairn";
    return std::filesystem::is_directory(link, ignored) ? link : program_path().parent_path().parent_path();
}

std::filesystem::path cache_folder() {
    return under_first_of({{"CAIRN_CACHE", ""}, {"XDG_CACHE_HOME", "cairn"}, {"HOME", ".cache/cairn"}});
}

std::filesystem::path data_folder() {
    return under_first_of({{"XDG_DATA_HOME", "cairn"}, {"HOME", ".local/share/cairn"}});
}

void set_default_variable(const char* name, const char* value) {
    setenv(name, value, 0);
}

bool flush_to_disk([[maybe_unused]] const std::filesystem::path& path) {
#ifdef __linux__
    const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
    // Some file systems have nothing to wait for, and say so with EINVAL.
    const bool flushed = file >= 0 && (fsync(file) == 0 || errno == EINVAL);
    const int reason = errno;
    if (file >= 0) {
        close(file);
    }
    errno = reason;
    return flushed;
#else
    return true;
#endif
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
