#include "watcher.hpp"

#include <algorithm>
#include <ctime>
#include <ranges>
#include <utility>

namespace cairn {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

/// How long a file must stay as it is to count as saved.
constexpr auto settling_time = 100ms;
/// Surveys that nothing has asked for take one part in this many of a core, however many files there are.
constexpr int rest_per_work = 400;
constexpr auto shortest_rest = 1s;

std::chrono::nanoseconds thread_time() {
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

bool is_hidden(const fs::path& path) {
    return path.filename().native().starts_with('.');
}

FileStamp stamp_in(const std::map<fs::path, FileStamp>& stamps, const fs::path& file) {
    const auto found = stamps.find(file);
    return found == stamps.end() ? FileStamp() : found->second;
}

} // namespace

Watcher::Watcher(const fs::path& folder, int deepest) : folder_(folder), deepest_(deepest), roots_{folder} {
    known_ = survey(roots_);
    thread_ = std::jthread([this](const std::stop_token& stop) { watch(stop); });
}

void Watcher::watch_also(const std::vector<fs::path>& folders) {
    const std::scoped_lock lock(mutex_);
    Paths wanted{folder_};
    for (const fs::path& folder : folders) {
        const bool is_inside = *folder.lexically_relative(folder_).begin() != "..";
        if (!is_inside && wanted.insert(folder).second && !roots_.contains(folder)) {
            for (const std::string& file : list_files(folder, deepest_)) {
                known_.emplace(folder / file, stamp_of(folder / file));
            }
        }
    }
    if (wanted != roots_) {
        roots_ = std::move(wanted);
        has_new_roots_ = true;
        notifier_.wake();
    }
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

Watcher::Stamps Watcher::survey(const Paths& roots) {
    const std::chrono::nanoseconds start = thread_time();
    surveyed_folders_.clear();
    links_.clear();
    Stamps stamps;
    for (const fs::path& named : roots) {
        const fs::path root = named.has_filename() ? named : named.parent_path();
        Paths above;
        survey_folder(root, above, stamps);
        // So that the folder is heard of if it is removed and made again.
        follow_link(root);
    }
    notifier_.drop_stale();
    next_survey_ = Clock::now() + std::max<Clock::duration>(shortest_rest, rest_per_work * (thread_time() - start));
    return stamps;
}

/// `above` has the real paths of the folders that it lies in, which is how a loop of links is known.
void Watcher::survey_folder(const fs::path& folder, Paths& above, Stamps& stamps) {
    std::error_code problem;
    const fs::path real = fs::canonical(folder, problem);
    if (problem || std::ssize(above) > deepest_ || !above.insert(real).second) {
        return;
    }
    // Before it is listed, so that no file can come between the two.
    notifier_.add(folder);
    surveyed_folders_.insert(folder);
    for (fs::directory_iterator entry(folder, problem), end; entry != end; entry.increment(problem)) {
        const fs::path& path = entry->path();
        if (is_hidden(path)) {
            continue;
        }
        if (entry->is_symlink(problem)) {
            follow_link(path);
        }
        if (entry->is_directory(problem)) {
            survey_folder(path, above, stamps);
        } else if (entry->is_regular_file(problem)) {
            stamps.emplace(path, stamp_of(path));
        }
    }
    above.erase(real);
}

/// Listens to the folder of each step on the way to what it names, which may not be there yet.
void Watcher::follow_link(const fs::path& link) {
    // The kernel's own limit.
    constexpr int most_steps = 40;
    std::error_code problem;
    fs::path step = link;
    for (int steps = 0; steps < most_steps && !problem; ++steps) {
        notifier_.add(step.parent_path());
        links_[step].insert(link);
        step = step.parent_path() / fs::read_symlink(step, problem);
    }
}

bool Watcher::note(const Notifier::News& news, Paths& suspects) const {
    Paths named;
    for (const fs::path& path : news.paths) {
        if (const auto links = links_.find(path); links != links_.end()) {
            named.insert_range(links->second);
        } else if (surveyed_folders_.contains(path.parent_path()) && !is_hidden(path)) {
            named.insert(path);
        }
    }
    const auto needs_survey = [&](const fs::path& path) {
        std::error_code ignored;
        const fs::file_status status = fs::symlink_status(path, ignored);
        return fs::is_directory(status) || fs::is_symlink(status) || surveyed_folders_.contains(path);
    };
    suspects.insert_range(named);
    return !news.is_incomplete && std::ranges::none_of(named, needs_survey);
}

void Watcher::note_survey(Paths& suspects) {
    std::unique_lock lock(mutex_);
    has_new_roots_ = false;
    const Paths roots = roots_;
    lock.unlock();
    const Stamps now = survey(roots);
    lock.lock();
    for (const Stamps* listed : {&now, &std::as_const(known_)}) {
        for (const fs::path& file : std::views::keys(*listed)) {
            if (stamp_in(now, file) != stamp_in(known_, file)) {
                suspects.insert(file);
            }
        }
    }
}

void Watcher::settle(const Paths& suspects) {
    const Stamps before = std::exchange(unsettled_, {});
    Paths settled;
    for (const fs::path& file : suspects) {
        const FileStamp stamp = stamp_of(file);
        if (const auto old = before.find(file); old != before.end() && old->second == stamp) {
            settled.insert(file);
        } else {
            unsettled_.emplace(file, stamp);
        }
    }
    const std::scoped_lock lock(mutex_);
    for (const fs::path& file : settled) {
        // The second test keeps what `accept` or `watch_also` has noted meanwhile.
        if (const FileStamp stamp = before.at(file); stamp != stamp_in(known_, file) && stamp == stamp_of(file)) {
            known_[file] = stamp;
            changes_.insert(file);
        }
    }
}

void Watcher::watch(const std::stop_token& stop) {
    const std::stop_callback on_stop(stop, [this] { notifier_.wake(); });
    while (true) {
        if (unsettled_.empty()) {
            notifier_.wait(std::chrono::ceil<std::chrono::milliseconds>(next_survey_ - Clock::now()));
        }
        if (stop.stop_requested()) {
            return;
        }
        Paths suspects(std::from_range, std::views::keys(unsettled_));
        const bool is_all_known = note(notifier_.take_news(), suspects);
        std::unique_lock lock(mutex_);
        const bool is_due = has_new_roots_ || Clock::now() >= next_survey_;
        lock.unlock();
        if (is_due || !is_all_known) {
            note_survey(suspects);
        }
        settle(suspects);
        // It also gathers the events of a file that is written without pause, such as a log.
        std::this_thread::sleep_for(settling_time);
    }
}

} // namespace cairn
