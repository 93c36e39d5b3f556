#include "partial_files.hpp"

#include <cairn/core/os/files.hpp>
#include <cairn/core/text.hpp>

#include <mutex>
#include <random>
#include <set>

namespace cairn::os {

namespace fs = std::filesystem;

fs::path partial_name(const fs::path& folder) {
    return folder / fmt(".{:08x}.partial", std::random_device()());
}

void for_each_old_partial_file(const fs::path& folder, void (*visit)(const fs::path&)) {
    static std::mutex mutex;
    static std::set<fs::path> scanned;
    if (const std::scoped_lock lock(mutex); !scanned.insert(folder).second) {
        return;
    }
    for (const fs::directory_entry& entry : folder_entries(folder)) {
        const std::string name = entry.path().filename().string();
        if (name.starts_with('.') && name.find_first_not_of("0123456789abcdef", 1) == 9 &&
            name.substr(9) == ".partial") {
            visit(entry.path());
        }
    }
}

fs::path existing_ancestor(const fs::path& target) {
    std::error_code ignored;
    fs::path folder = target.parent_path();
    while (folder.has_relative_path() && !fs::exists(folder, ignored)) {
        folder = folder.parent_path();
    }
    return folder.empty() ? "." : folder;
}

} // namespace cairn::os
