#pragma once

#include <chrono>
#include <filesystem>
#include <map>
#include <set>

namespace cairn {

/// Hears from the kernel, by inotify, what happens in a set of folders. Only `wake` is for other threads.
class Notifier {
public:
    Notifier();
    Notifier(const Notifier&) = delete;
    Notifier& operator=(const Notifier&) = delete;
    ~Notifier();

    /// The folder alone, not those in it. One that is missing, or past the system's limit, is not heard from.
    void add(const std::filesystem::path& folder);
    /// Stops listening to the folders that have not been added since the last call.
    void drop_stale();

    struct News {
        /// What has been written, made, renamed or removed, under each name that its folder was added by.
        std::set<std::filesystem::path> paths;
        /// A folder itself has gone, or there were more events than the kernel's queue holds.
        bool is_incomplete = false;
    };

    /// Sleeps until there is news, `wake` is called or the time is up.
    void wait(std::chrono::milliseconds longest) const;
    void wake() const;
    /// Does not wait.
    News take_news();

private:
    using Folders = std::map<int, std::set<std::filesystem::path>>;

    int events_;
    int alarm_;
    /// By watch descriptor. Links can give one folder several names.
    Folders folders_;
    Folders added_;
};

} // namespace cairn
