#include <cairn/core/os/pending_file.hpp>

#include "os/common/partial_files.hpp"

#include <cerrno>

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

namespace cairn::os {
namespace {

namespace fs = std::filesystem;

constexpr mode_t read_write_for_all = 0666;

std::unexpected<Error> write_error(int error_number) {
    return fail("cannot be written: {}", std::generic_category().message(error_number));
}

void remove_if_abandoned(const fs::path& path) {
    if (const int file = open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC); file >= 0) {
        if (std::error_code ignored; flock(file, LOCK_SH | LOCK_NB) == 0) {
            fs::remove_all(path, ignored);
        }
        close(file);
    }
}

} // namespace

struct PendingFile::State {
    fs::path target;
    /// Locked, so that other processes can see that the file is not abandoned.
    int file = -1;
    /// Empty while the file is unnamed.
    fs::path name;
};

PendingFile::PendingFile(State state) : state_(std::make_unique<State>(std::move(state))) {
    flock(state_->file, LOCK_EX);
}

PendingFile::PendingFile(PendingFile&& other) noexcept = default;

PendingFile::~PendingFile() {
    if (!state_) {
        return;
    }
    if (!state_->name.empty()) {
        unlink(state_->name.c_str());
    }
    close(state_->file);
}

Result<PendingFile> PendingFile::create(const fs::path& target) {
    const fs::path folder = existing_ancestor(target);
    for_each_old_partial_file(folder, remove_if_abandoned);
    if (const int file = open(folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, read_write_for_all); file >= 0) {
        return PendingFile(State{target, file, {}});
    }
    const fs::path name = partial_name(folder);
    const int file = open(name.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, read_write_for_all);
    if (file < 0) {
        return write_error(errno);
    }
    PendingFile pending(State{target, file, name});
    // Another process may have removed it before it was locked.
    std::error_code ignored;
    return fs::exists(name, ignored) ? Result<PendingFile>(std::move(pending)) : create(target);
}

fs::path PendingFile::path() const {
    return state_->name.empty() ? fs::path(fmt("/proc/self/fd/{}", state_->file)) : state_->name;
}

Status PendingFile::commit() {
    std::error_code error;
    if (state_->target.has_parent_path()) {
        fs::create_directories(state_->target.parent_path(), error);
    }
    if (error) {
        return write_error(error.value());
    }
    if (state_->name.empty()) {
        const auto link_as = [&](const fs::path& name) {
            return linkat(AT_FDCWD, path().c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) == 0;
        };
        if (link_as(state_->target)) {
            return {};
        }
        // A link cannot replace a file, so the file is linked under a temporary name and then renamed.
        const fs::path name = partial_name(state_->target.parent_path());
        if (!link_as(name)) {
            return write_error(errno);
        }
        state_->name = name;
    }
    if (fs::rename(state_->name, state_->target, error); error) {
        return write_error(error.value());
    }
    state_->name.clear();
    return {};
}

} // namespace cairn::os
