#include "watcher.hpp"

#include <condition_variable>
#include <utility>

namespace cairn {

namespace fs = std::filesystem;

Watcher::Watcher(const fs::path& folder, int deepest)
    : folder_(folder), deepest_(deepest), folders_{folder}, known_(look(folders_)),
      thread_([this](const std::stop_token& stop) { watch(stop); }) {}

void Watcher::watch_also(const std::vector<fs::path>& folders) {
    const std::scoped_lock lock(mutex_);
    std::set wanted{folder_};
    for (const fs::path& folder : folders) {
        const bool is_inside = *folder.lexically_relative(folder_).begin() != "..";
        if (!is_inside && wanted.insert(folder).second && !folders_.contains(folder)) {
            known_.merge(look({folder}));
        }
    }
    folders_ = std::move(wanted);
}

void Watcher::accept(const fs::path& file) {
    const std::scoped_lock lock(mutex_);
    known_[file] = stamp_of(file);
    changes_.erase(file);
}

std::set<fs::path> Watcher::take_changes() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(changes_, {});
}

Watcher::Stamps Watcher::look(const std::set<fs::path>& folders) const {
    Stamps stamps;
    for (const fs::path& folder : folders) {
        for (const std::string& file : list_files(folder, deepest_)) {
            stamps.emplace(folder / file, stamp_of(folder / file));
        }
    }
    return stamps;
}

void Watcher::watch(const std::stop_token& stop) {
    using Clock = std::chrono::steady_clock;
    constexpr Clock::duration shortest_rest = std::chrono::milliseconds(100);
    std::condition_variable_any never;
    std::unique_lock lock(mutex_);
    Stamps before = known_;
    for (auto rest = shortest_rest; !never.wait_for(lock, stop, rest, [&] { return stop.stop_requested(); });) {
        const std::set folders = folders_;
        lock.unlock();
        const Clock::time_point start = Clock::now();
        Stamps now = look(folders);
        // However many files there are, this takes at most a third of a core.
        rest = std::max(shortest_rest, 2 * (Clock::now() - start));
        lock.lock();

        const auto in = [](const Stamps& stamps, const fs::path& file) {
            const auto found = stamps.find(file);
            return found == stamps.end() ? FileStamp() : found->second;
        };
        for (const Stamps* listed : {&now, &known_}) {
            for (const auto& [file, unused] : *listed) {
                const FileStamp stamp = in(now, file);
                // The last test keeps what `accept` or `watch_also` has noted during the look.
                if (stamp != in(known_, file) && stamp == in(before, file) && stamp == stamp_of(file)) {
                    known_[file] = stamp;
                    changes_.insert(file);
                }
            }
        }
        before = std::move(now);
    }
}

} // namespace cairn
