#pragma once

#include <cairn/core/files.hpp>

#include <map>
#include <mutex>
#include <set>
#include <thread>

namespace cairn {

/// Notices files that are saved, added or removed, on a thread of its own.
///
/// It lists the folders again and again instead of asking the system to tell it. That works the same everywhere, on
/// network drives too, and however an editor saves.
class Watcher {
public:
    /// `deepest` is that of `list_files`.
    Watcher(const std::filesystem::path& folder, int deepest);

    /// More folders, in place of those added before.
    void watch_also(const std::vector<std::filesystem::path>& folders);

    /// Counts a file as seen in its present state, after this process has written it.
    void accept(const std::filesystem::path& file);

    /// The files that have changed since the last call, and have then stayed as they are for a moment.
    std::set<std::filesystem::path> take_changes();

private:
    using Stamps = std::map<std::filesystem::path, FileStamp>;

    Stamps look(const std::set<std::filesystem::path>& folders) const;
    void watch(const std::stop_token& stop);

    std::filesystem::path folder_;
    int deepest_;
    std::mutex mutex_;
    std::set<std::filesystem::path> folders_;
    /// As the changes were last given out.
    Stamps known_;
    std::set<std::filesystem::path> changes_;
    std::jthread thread_;
};

} // namespace cairn
