#include <cairn/core/draft.hpp>

#include <cerrno>
#include <mutex>
#include <random>
#include <set>

#include <fcntl.h>
#include <fnmatch.h>
#include <sys/file.h>
#include <unistd.h>

namespace cairn {
namespace {

namespace fs = std::filesystem;

constexpr mode_t for_everyone = 0666;

std::unexpected<Error> unwritable(int reason) {
    return fail("cannot be written: {}", std::generic_category().message(reason));
}

/// Hidden from `list_files`, and apart from any other writer's.
fs::path partial_name(const fs::path& folder) {
    return folder / fmt(".{:08x}.partial", std::random_device()());
}

bool is_partial_name(const fs::path& path) {
    static const std::string pattern = "." + join(std::vector<std::string>(8, "[0-9a-f]"), "") + ".partial";
    return fnmatch(pattern.c_str(), path.filename().c_str(), 0) == 0;
}

/// Once for each folder, since the import cache has thousands of files.
void remove_abandoned_drafts(const fs::path& folder) {
    static std::mutex mutex;
    static std::set<fs::path> cleaned;
    if (const std::scoped_lock lock(mutex); !cleaned.insert(folder).second) {
        return;
    }
    std::error_code problem;
    for (fs::directory_iterator entry(folder, problem), end; entry != end; entry.increment(problem)) {
        if (!is_partial_name(entry->path())) {
            continue;
        }
        if (const int file = open(entry->path().c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC); file >= 0) {
            if (flock(file, LOCK_SH | LOCK_NB) == 0) {
                fs::remove_all(entry->path(), problem);
            }
            close(file);
        }
    }
}

/// The nearest one that exists, which is on the file system that the target will be on.
fs::path folder_above(const fs::path& target) {
    std::error_code ignored;
    fs::path folder = target.parent_path();
    while (folder.has_relative_path() && !fs::exists(folder, ignored)) {
        folder = folder.parent_path();
    }
    return folder.empty() ? "." : folder;
}

} // namespace

Draft::Draft(fs::path target, int file, fs::path name)
    : target_(std::move(target)), file_(file), name_(std::move(name)) {
    flock(file_, LOCK_EX);
}

Draft::Draft(Draft&& other) noexcept
    : target_(std::move(other.target_)), file_(std::exchange(other.file_, -1)), name_(std::exchange(other.name_, {})) {}

Draft::~Draft() {
    if (!name_.empty()) {
        unlink(name_.c_str());
    }
    if (file_ >= 0) {
        close(file_);
    }
}

Result<Draft> Draft::of(const fs::path& target) {
    const fs::path folder = folder_above(target);
    remove_abandoned_drafts(folder);
    if (const int file = open(folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, for_everyone); file >= 0) {
        return Draft(target, file, {});
    }
    const fs::path name = partial_name(folder);
    const int file = open(name.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, for_everyone);
    if (file < 0) {
        return unwritable(errno);
    }
    Draft draft(target, file, name);
    // Another process may have removed it before it was locked.
    std::error_code ignored;
    return fs::exists(name, ignored) ? Result<Draft>(std::move(draft)) : of(target);
}

fs::path Draft::path() const {
    return name_.empty() ? fs::path(fmt("/proc/self/fd/{}", file_)) : name_;
}

Status Draft::put_in_place() {
    std::error_code problem;
    if (target_.has_parent_path()) {
        fs::create_directories(target_.parent_path(), problem);
    }
    if (problem) {
        return unwritable(problem.value());
    }
    if (name_.empty()) {
        const auto link_as = [&](const fs::path& name) {
            return linkat(AT_FDCWD, path().c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) == 0;
        };
        if (link_as(target_)) {
            return {};
        }
        // A link cannot replace a file, so the draft has a name for a moment.
        const fs::path name = partial_name(target_.parent_path());
        if (!link_as(name)) {
            return unwritable(errno);
        }
        name_ = name;
    }
    if (fs::rename(name_, target_, problem); problem) {
        return unwritable(problem.value());
    }
    name_.clear();
    return {};
}

} // namespace cairn
