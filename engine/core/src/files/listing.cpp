#include <cairn/core/files.hpp>

#include <cairn/core/os/files.hpp>

#include <algorithm>
#include <set>

namespace cairn {
namespace {

namespace fs = std::filesystem;

class FolderWalker {
public:
    Listing run(const fs::path& root, int max_depth) {
        std::error_code error;
        if (const fs::path real = fs::canonical(root, error); !error) {
            walk(real, "", max_depth);
        }
        std::ranges::sort(listing_.files);
        std::ranges::sort(listing_.loops);
        return std::move(listing_);
    }

private:
    /// `folder` is canonical, and `prefix` is the relative path by which it was reached.
    void walk(const fs::path& folder, const std::string& prefix, int depth_left) {
        ancestors_.push_back(folder);
        for (const fs::directory_entry& entry : os::folder_entries(folder)) {
            if (const std::string name = entry.path().filename().string(); !name.starts_with('.')) {
                visit(entry, prefix + name, depth_left);
            }
        }
        ancestors_.pop_back();
    }

    void visit(const fs::directory_entry& entry, const std::string& path, int depth_left) {
        std::error_code error;
        const bool is_link = entry.is_symlink(error);
        const fs::path target = is_link ? fs::canonical(entry.path(), error) : entry.path();
        if (is_link && (error == std::errc::too_many_symbolic_link_levels || (!error && contains_ancestor(target)))) {
            listing_.loops.push_back(path);
            looping_links_.insert(entry.path());
        } else if (entry.is_regular_file(error)) {
            listing_.files.push_back(path);
        } else if (depth_left > 0 && entry.is_directory(error) && !looping_links_.contains(entry.path())) {
            walk(target, path + "/", depth_left - 1);
        }
    }

    bool contains_ancestor(const fs::path& target) const {
        return std::ranges::any_of(ancestors_, [&](const fs::path& folder) {
            return std::ranges::mismatch(target, folder).in1 == target.end();
        });
    }

    Listing listing_;
    std::vector<fs::path> ancestors_;
    /// Links known to loop. They are never followed again: otherwise folders that all link to each other would be
    /// walked in every order.
    std::set<fs::path> looping_links_;
};

} // namespace

Listing list_folder(const fs::path& root, int max_depth) {
    return FolderWalker().run(root, max_depth);
}

std::vector<std::string> list_files(const fs::path& root, int max_depth) {
    return list_folder(root, max_depth).files;
}

} // namespace cairn
