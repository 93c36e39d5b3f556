#pragma once

#include "notifier.hpp"

#include <cairn/core/files.hpp>

#include <mutex>
#include <thread>

namespace cairn {

/// Notices files that are saved, added or removed, on a thread of its own.
///
/// The kernel says where to look, and a file's stamp says whether it has changed, however an editor saves. The kernel
/// says nothing of another machine's writes to a network drive, so the folders are also listed now and then.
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
    using Clock = std::chrono::steady_clock;
    using Paths = std::set<std::filesystem::path>;
    using Stamps = std::map<std::filesystem::path, FileStamp>;

    /// Lists the folders, and listens to each that it meets.
    Stamps survey(const Paths& roots);
    void survey_folder(const std::filesystem::path& folder, Paths& above, Stamps& stamps);
    void follow_link(const std::filesystem::path& link);

    /// Adds the files that the news is about. False if only a survey can tell.
    bool note(const Notifier::News& news, Paths& suspects) const;
    void note_survey(Paths& suspects);
    void settle(const Paths& suspects);
    void watch(const std::stop_token& stop);

    std::filesystem::path folder_;
    int deepest_;
    Notifier notifier_;

    // The thread's own.

    Paths surveyed_folders_;
    /// What links lead to or through, with those links.
    std::map<std::filesystem::path, Paths> links_;
    /// Files that differ from `known_`, as they were a moment ago.
    Stamps unsettled_;
    Clock::time_point next_survey_;

    std::mutex mutex_;
    Paths roots_;
    bool has_new_roots_ = false;
    /// As the changes were last given out.
    Stamps known_;
    Paths changes_;
    std::jthread thread_;
};

} // namespace cairn
