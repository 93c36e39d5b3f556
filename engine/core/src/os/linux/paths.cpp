#include <cairn/core/os/paths.hpp>

#include <cstdlib>

namespace cairn::os {
namespace {

/// By the XDG Base Directory rules: the folder in `variable`, or else `under_home` in the user's home folder.
std::filesystem::path xdg_folder(const char* variable, const char* under_home) {
    if (const char* folder = std::getenv(variable); folder != nullptr && *folder != '\0') {
        return folder;
    }
    const char* home = std::getenv("HOME");
    return home != nullptr && *home != '\0' ? std::filesystem::path(home) / under_home : std::filesystem::path();
}

} // namespace

std::filesystem::path program_path() {
    std::error_code ignored;
    return std::filesystem::read_symlink("/proc/self/exe", ignored);
}

std::filesystem::path user_cache_folder() {
    return xdg_folder("XDG_CACHE_HOME", ".cache");
}

std::filesystem::path user_data_folder() {
    return xdg_folder("XDG_DATA_HOME", ".local/share");
}

} // namespace cairn::os
