#include <cairn/core/folders.hpp>

#include <cairn/core/os/paths.hpp>

#include <cstdlib>

namespace cairn {
namespace {

namespace fs = std::filesystem;

fs::path cairn_folder_in(const fs::path& user_folder) {
    return user_folder.empty() ? fs::path() : user_folder / "cairn";
}

} // namespace

fs::path engine_folder() {
    std::error_code ignored;
    const fs::path link = os::program_path() += ".cairn";
    return fs::is_directory(link, ignored) ? link : os::program_path().parent_path().parent_path();
}

fs::path cache_folder() {
    const char* chosen = std::getenv("CAIRN_CACHE");
    return chosen != nullptr && *chosen != '\0' ? fs::path(chosen) : cairn_folder_in(os::user_cache_folder());
}

fs::path data_folder() {
    return cairn_folder_in(os::user_data_folder());
}

} // namespace cairn
