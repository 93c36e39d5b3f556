#include "refine.hpp"

#include "timetable.hpp"

#include <cairn/core/jobs.hpp>
#include <cairn/core/random.hpp>

#include <algorithm>
#include <bit>
#include <mutex>

namespace cairn::nav {
namespace {

/// The best paths so far. Each thread works on a copy, and brings it up to date before it offers a change.
struct Shared {
    std::mutex mutex;
    std::vector<Path>& paths;
    /// For each thread, the walkers whose paths have changed since it last looked.
    std::vector<std::vector<int>> news;
};

class Refiner {
public:
    Refiner(const Grid& grid, const GoalFields& fields, Shared& shared, std::size_t thread, std::uint64_t seed)
        : grid_(grid), fields_(fields), shared_(shared), thread_(thread), random_{seed}, table_(grid, fields) {
        {
            const std::scoped_lock lock(shared.mutex);
            paths_ = shared.paths;
        }
        for (int walker = 0; walker < std::ssize(paths_); ++walker) {
            table_.add(walker, paths_[walker]);
        }
    }

    void run(std::chrono::steady_clock::time_point deadline) {
        for (auto now = std::chrono::steady_clock::now(); now < deadline;) {
            const int delayed = pick_delayed();
            if (delayed == nobody) {
                return;
            }
            Tactic& tactic = pick_tactic();
            gather(delayed, tactic.group_size);
            const int gain = replan();
            const auto began = std::exchange(now, std::chrono::steady_clock::now());
            constexpr double memory = 0.99;
            tactic.gain = tactic.gain * memory + gain;
            tactic.seconds = tactic.seconds * memory + std::chrono::duration<double>(now - began).count();
        }
    }

private:
    /// Which size of group pays best depends on the map, and changes as the paths improve.
    struct Tactic {
        std::size_t group_size;
        double gain = 1;
        double seconds = 1e-6;
    };

    int below(std::size_t bound) { return static_cast<int>(random_.next_bits() % bound); }
    int cost_of(int walker) const { return static_cast<int>(paths_[walker].size()) - 1; }
    int delay_of(int walker) const { return cost_of(walker) - fields_.distance(walker); }

    Tactic& pick_tactic() {
        if (below(4) == 0) {
            return tactics_[below(tactics_.size())];
        }
        return *std::ranges::max_element(tactics_, {}, [](const Tactic& one) { return one.gain / one.seconds; });
    }

    /// The more delayed of the next two that are delayed at all.
    int pick_delayed() {
        int chosen = nobody;
        int seen = 0;
        for (std::size_t tries = 0; tries < paths_.size() && seen < 2; ++tries) {
            const int walker = static_cast<int>(++cursor_ % paths_.size());
            if (delay_of(walker) > 0) {
                chosen = seen++ == 0 || below(delay_of(walker) + delay_of(chosen)) < delay_of(walker) ? walker : chosen;
            }
        }
        cursor_ += below(2);
        return chosen;
    }

    void enlist(const Timetable::Visit* visit, std::size_t size) {
        if (visit != nullptr && group_.size() < size && !std::ranges::contains(group_, visit->walker)) {
            group_.push_back(visit->walker);
        }
    }

    /// Adds those that the walker would meet if it went straight to its goal from some point of its path.
    void enlist_blockers(int walker, std::size_t size) {
        const Path& path = paths_[walker];
        const std::span<const Timetable::Visit> at_goal = table_.visits(path.back());
        // The last visit is its own.
        for (std::size_t back = 2; back <= at_goal.size() && below(4) != 0; ++back) {
            if (const Timetable::Visit& visit = at_goal[at_goal.size() - back];
                visit.last >= fields_.distance(walker)) {
                enlist(&visit, size);
            }
        }
        int time = below(2) == 0 ? 0 : below(path.size());
        for (Cell cell = path[time]; cell != path.back() && group_.size() < size; ++time) {
            unsigned steps = fields_.nearer(walker, cell);
            for (int skip = below(std::popcount(steps)); skip > 0; --skip) {
                steps &= steps - 1;
            }
            const Cell next = grid_.beside(cell, std::countr_zero(steps));
            enlist(table_.visit_at(next, time + 1), size);
            if (const auto* oncoming = table_.visit_at(next, time); oncoming != nullptr && oncoming->next == cell) {
                enlist(oncoming, size);
            }
            cell = next;
        }
    }

    void gather(int delayed, std::size_t size) {
        group_ = {delayed};
        for (int tries = 0; tries < 8 && group_.size() < size; ++tries) {
            enlist_blockers(tries < 2 ? delayed : group_[below(group_.size())], size);
        }
        // Half of the time the delayed one keeps the first pick.
        for (std::size_t place = below(2); place < group_.size(); ++place) {
            std::swap(group_[place], group_[place + below(group_.size() - place)]);
        }
    }

    /// Gives the steps saved.
    int replan() {
        int slack = 0;
        for (const int walker : group_) {
            slack += delay_of(walker);
            table_.remove(paths_[walker]);
        }
        fresh_.clear();
        for (const int walker : group_) {
            const Journey journey{paths_[walker].front(), paths_[walker].back()};
            Path path = table_.find(walker, journey, fields_.distance(walker) + slack, random_.next_bits());
            if (path.empty()) {
                break;
            }
            slack -= static_cast<int>(path.size()) - 1 - fields_.distance(walker);
            table_.add(walker, path);
            fresh_.push_back(std::move(path));
        }

        const std::scoped_lock lock(shared_.mutex);
        if (fresh_.size() == group_.size() && shared_.news[thread_].empty()) {
            publish();
            return slack;
        }
        std::ranges::for_each(fresh_, [&](const Path& path) { table_.remove(path); });
        const bool was_overtaken = catch_up();
        const bool holds = fresh_.size() == group_.size() && !was_overtaken &&
                           std::ranges::all_of(fresh_, [&](const Path& path) { return table_.admits(path); });
        if (holds) {
            publish();
        }
        std::ranges::for_each(group_, [&](int walker) { table_.add(walker, paths_[walker]); });
        return holds ? slack : 0;
    }

    /// While the group is out of the table. Gives whether any of its paths were changed.
    bool catch_up() {
        std::vector<int>& news = shared_.news[thread_];
        std::ranges::sort(news);
        news.erase(std::ranges::unique(news).begin(), news.end());
        const auto is_in_group = [&](int walker) { return std::ranges::contains(group_, walker); };
        for (const int walker : news) {
            if (!is_in_group(walker)) {
                table_.remove(paths_[walker]);
            }
            paths_[walker] = shared_.paths[walker];
        }
        const bool was_overtaken = std::erase_if(news, is_in_group) > 0;
        std::ranges::for_each(news, [&](int walker) { table_.add(walker, paths_[walker]); });
        news.clear();
        return was_overtaken;
    }

    void publish() {
        for (std::size_t place = 0; place < group_.size(); ++place) {
            const int walker = group_[place];
            if (paths_[walker] == fresh_[place]) {
                continue;
            }
            shared_.paths[walker] = paths_[walker] = fresh_[place];
            for (std::size_t thread = 0; thread < shared_.news.size(); ++thread) {
                if (thread != thread_) {
                    shared_.news[thread].push_back(walker);
                }
            }
        }
    }

    const Grid& grid_;
    const GoalFields& fields_;
    Shared& shared_;
    std::size_t thread_;
    Random random_;
    Timetable table_;
    std::vector<Path> paths_;
    std::array<Tactic, 5> tactics_{{{1}, {2}, {4}, {8}, {16}}};
    std::size_t cursor_ = random_.next_bits() >> 32U;
    std::vector<int> group_;
    /// The group's new paths, as far as they were found.
    std::vector<Path> fresh_;
};

} // namespace

void refine(const Grid& grid, const GoalFields& fields, std::vector<Path>& paths, const SolveOptions& options,
            JobPool& jobs) {
    // Each has its own timetable, and more would mostly undo each other's work.
    const std::size_t threads = std::min(jobs.threads(), 8);
    Shared shared{.paths = paths, .news = std::vector<std::vector<int>>(threads)};
    jobs.for_each(threads, [&](std::size_t thread) {
        Refiner(grid, fields, shared, thread, options.seed + thread).run(options.deadline);
    });
}

} // namespace cairn::nav
