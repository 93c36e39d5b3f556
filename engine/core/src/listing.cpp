#include <cairn/core/files.hpp>

#include <algorithm>
#include <set>

namespace cairn {
namespace {

namespace fs = std::filesystem;

class Lister {
public:
    Listing run(const fs::path& root, int deepest) {
        std::error_code problem;
        if (const fs::path real = fs::canonical(root, problem); !problem) {
            walk(real, "", deepest);
        }
        std::ranges::sort(listing_.files);
        std::ranges::sort(listing_.loops);
        return std::move(listing_);
    }

private:
    /// `folder` has no link in it, and `prefix` is the way that led to it.
    void walk(const fs::path& folder, const std::string& prefix, int depth_left) {
        open_folders_.push_back(folder);
        std::error_code problem;
        for (fs::directory_iterator entry(folder, problem), end; entry != end; entry.increment(problem)) {
            if (const std::string name = entry->path().filename().string(); !name.starts_with('.')) {
                visit(*entry, prefix + name, depth_left);
            }
        }
        open_folders_.pop_back();
    }

    void visit(const fs::directory_entry& entry, const std::string& path, int depth_left) {
        std::error_code problem;
        const bool is_link = entry.is_symlink(problem);
        const fs::path target = is_link ? fs::canonical(entry.path(), problem) : entry.path();
        if (is_link &&
            (problem == std::errc::too_many_symbolic_link_levels || (!problem && holds_open_folder(target)))) {
            listing_.loops.push_back(path);
            looping_.insert(entry.path());
        } else if (entry.is_regular_file(problem)) {
            listing_.files.push_back(path);
        } else if (depth_left > 0 && entry.is_directory(problem) && !looping_.contains(entry.path())) {
            walk(target, path + "/", depth_left - 1);
        }
    }

    bool holds_open_folder(const fs::path& target) const {
        return std::ranges::any_of(open_folders_, [&](const fs::path& folder) {
            return std::ranges::mismatch(target, folder).in1 == target.end();
        });
    }

    Listing listing_;
    std::vector<fs::path> open_folders_;
    /// Never followed again, or folders that all link to each other would be walked in every order.
    std::set<fs::path> looping_;
};

} // namespace

Listing list_folder(const fs::path& root, int deepest) {
    return Lister().run(root, deepest);
}

std::vector<std::string> list_files(const fs::path& root, int deepest) {
    return list_folder(root, deepest).files;
}

} // namespace cairn
