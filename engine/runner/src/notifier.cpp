#include "notifier.hpp"

#include <algorithm>
#include <array>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/inotify.h>
#include <unistd.h>
#include <utility>

namespace cairn {

Notifier::Notifier()
    : events_(inotify_init1(IN_NONBLOCK | IN_CLOEXEC)), alarm_(eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC)) {}

Notifier::~Notifier() {
    close(events_);
    close(alarm_);
}

void Notifier::add(const std::filesystem::path& folder) {
    constexpr std::uint32_t wanted =
        IN_MODIFY | IN_CLOSE_WRITE | IN_ATTRIB | IN_CREATE | IN_DELETE | IN_MOVE | IN_DELETE_SELF | IN_MOVE_SELF;
    if (const int watch = inotify_add_watch(events_, folder.c_str(), wanted | IN_ONLYDIR); watch >= 0) {
        folders_[watch].insert(folder);
        added_[watch].insert(folder);
    }
}

void Notifier::drop_stale() {
    for (const auto& [watch, names] : folders_) {
        if (!added_.contains(watch)) {
            inotify_rm_watch(events_, watch);
        }
    }
    folders_ = std::exchange(added_, {});
}

void Notifier::wait(std::chrono::milliseconds longest) const {
    std::array sources{pollfd{.fd = events_, .events = POLLIN}, pollfd{.fd = alarm_, .events = POLLIN}};
    poll(sources.data(), sources.size(), static_cast<int>(std::max<std::int64_t>(longest.count(), 0)));
    eventfd_t wakes = 0;
    eventfd_read(alarm_, &wakes);
}

void Notifier::wake() const {
    eventfd_write(alarm_, 1);
}

Notifier::News Notifier::take_news() {
    News news;
    // So that a program which never stops writing cannot keep it here.
    constexpr int most_reads = 64;
    alignas(inotify_event) std::array<char, 65536> buffer{};
    ssize_t size = 0;
    for (int reads = 0; reads < most_reads && (size = read(events_, buffer.data(), buffer.size())) > 0; ++reads) {
        for (const char* at = buffer.data(); at < buffer.data() + size;) {
            const auto& event = *reinterpret_cast<const inotify_event*>(at);
            at += sizeof event + event.len;
            const auto folder = folders_.find(event.wd);
            if (folder != folders_.end() && event.len > 0) {
                for (const std::filesystem::path& name : folder->second) {
                    news.paths.insert(name / static_cast<const char*>(event.name));
                }
            } else {
                news.is_incomplete |= folder != folders_.end() || (event.mask & IN_Q_OVERFLOW) != 0;
            }
        }
    }
    return news;
}

} // namespace cairn
