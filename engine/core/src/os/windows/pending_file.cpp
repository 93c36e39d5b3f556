#include <cairn/core/os/pending_file.hpp>

#include "os/common/partial_files.hpp"
#include "win32.hpp"

#include <utility>

namespace cairn::os {

struct PendingFile::State {
    std::filesystem::path target;
    /// Empty once it is committed.
    std::filesystem::path name;
    /// While it is open, no other process can delete the file as abandoned.
    HANDLE file = INVALID_HANDLE_VALUE;

    void close() {
        if (file != INVALID_HANDLE_VALUE) {
            CloseHandle(std::exchange(file, INVALID_HANDLE_VALUE));
        }
    }
};

PendingFile::PendingFile(State state) : state_(std::make_unique<State>(std::move(state))) {}

PendingFile::PendingFile(PendingFile&& other) noexcept = default;

PendingFile::~PendingFile() {
    if (state_ && !state_->name.empty()) {
        state_->close();
        DeleteFileW(state_->name.c_str());
    }
}

Result<PendingFile> PendingFile::create(const std::filesystem::path& target) {
    const std::filesystem::path folder = existing_ancestor(target);
    for_each_old_partial_file(folder, [](const std::filesystem::path& path) { DeleteFileW(path.c_str()); });
    const std::filesystem::path name = partial_name(folder);
    HANDLE file = CreateFileW(name.c_str(), GENERIC_READ, FILE_SHARE_READ | FILE_SHARE_WRITE, nullptr, CREATE_NEW,
                              FILE_ATTRIBUTE_NORMAL, nullptr);
    if (file == INVALID_HANDLE_VALUE) {
        return fail("cannot be written: {}", last_error().message());
    }
    return PendingFile(State{target, name, file});
}

std::filesystem::path PendingFile::path() const {
    return state_->name;
}

Status PendingFile::commit() {
    // A virus scanner, an indexer or a cloud drive may have either file open for a moment.
    constexpr int attempts = 40;
    constexpr DWORD milliseconds_between = 50;
    std::error_code error;
    if (state_->target.has_parent_path()) {
        std::filesystem::create_directories(state_->target.parent_path(), error);
    }
    state_->close();
    for (int attempt = 1; !error && MoveFileExW(state_->name.c_str(), state_->target.c_str(),
                                                MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH) == 0;
         ++attempt) {
        const std::error_code cause = last_error();
        const bool is_in_use = cause.value() == ERROR_SHARING_VIOLATION || cause.value() == ERROR_ACCESS_DENIED;
        if (is_in_use && attempt < attempts) {
            Sleep(milliseconds_between);
        } else {
            error = cause;
        }
    }
    if (error) {
        return fail("cannot be written: {}", error.message());
    }
    state_->name.clear();
    return {};
}

} // namespace cairn::os
