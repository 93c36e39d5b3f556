#include "planners/lns.hpp"

#include "planners/reservation_table.hpp"

#include <cairn/core/jobs.hpp>
#include <cairn/core/random.hpp>

#include <algorithm>
#include <bit>
#include <mutex>

namespace cairn::nav {
namespace {

/// The best paths so far. Each thread works on a copy, which it synchronises before it publishes a change.
struct SharedPaths {
    std::mutex mutex;
    std::vector<Path>& paths;
    /// For each thread, the agents whose paths have changed since it last synchronised.
    std::vector<std::vector<int>> changed;
};

class LnsWorker {
public:
    LnsWorker(const Grid& grid, const FlowFields& fields, SharedPaths& shared, std::size_t thread, std::uint64_t seed)
        : grid_(grid), fields_(fields), shared_(shared), thread_(thread), random_{seed}, table_(grid, fields) {
        {
            const std::scoped_lock lock(shared.mutex);
            paths_ = shared.paths;
        }
        for (int agent = 0; agent < std::ssize(paths_); ++agent) {
            table_.add(agent, paths_[agent]);
        }
    }

    void run(std::chrono::steady_clock::time_point deadline) {
        for (auto now = std::chrono::steady_clock::now(); now < deadline;) {
            const int delayed = pick_delayed();
            if (delayed == no_agent) {
                return;
            }
            SizeOption& option = pick_size();
            build_neighbourhood(delayed, option.size);
            const int gain = replan();
            const auto began = std::exchange(now, std::chrono::steady_clock::now());
            constexpr double decay = 0.99;
            option.gain = option.gain * decay + gain;
            option.seconds = option.seconds * decay + std::chrono::duration<double>(now - began).count();
        }
    }

private:
    /// A neighbourhood size and its recent results. The best size depends on the map, and changes as the paths improve.
    struct SizeOption {
        std::size_t size;
        double gain = 1;
        double seconds = 1e-6;
    };

    int random_below(std::size_t bound) { return static_cast<int>(random_.next_bits() % bound); }
    int cost_of(int agent) const { return static_cast<int>(paths_[agent].size()) - 1; }
    int delay_of(int agent) const { return cost_of(agent) - fields_.distance(agent); }

    SizeOption& pick_size() {
        if (random_below(4) == 0) {
            return size_options_[random_below(size_options_.size())];
        }
        return *std::ranges::max_element(
            size_options_, {}, [](const SizeOption& candidate) { return candidate.gain / candidate.seconds; });
    }

    /// Picks one of the next two delayed agents, with a probability in proportion to its delay.
    int pick_delayed() {
        int chosen = no_agent;
        int seen = 0;
        for (std::size_t tries = 0; tries < paths_.size() && seen < 2; ++tries) {
            const int agent = static_cast<int>(++cursor_ % paths_.size());
            if (delay_of(agent) > 0) {
                chosen =
                    seen++ == 0 || random_below(delay_of(agent) + delay_of(chosen)) < delay_of(agent) ? agent : chosen;
            }
        }
        cursor_ += random_below(2);
        return chosen;
    }

    void add_visitor(const ReservationTable::Visit* visit, std::size_t size) {
        if (visit != nullptr && neighbourhood_.size() < size && !std::ranges::contains(neighbourhood_, visit->agent)) {
            neighbourhood_.push_back(visit->agent);
        }
    }

    /// Adds the agents that this one would conflict with if it took a shortest path to its goal from some point of its
    /// path.
    void add_blockers(int agent, std::size_t size) {
        const Path& path = paths_[agent];
        const std::span<const ReservationTable::Visit> at_goal = table_.visits(path.back());
        // The last visit is the agent's own.
        for (std::size_t back = 2; back <= at_goal.size() && random_below(4) != 0; ++back) {
            if (const ReservationTable::Visit& visit = at_goal[at_goal.size() - back];
                visit.last >= fields_.distance(agent)) {
                add_visitor(&visit, size);
            }
        }
        int time = random_below(2) == 0 ? 0 : random_below(path.size());
        for (Cell cell = path[time]; cell != path.back() && neighbourhood_.size() < size; ++time) {
            unsigned steps = fields_.nearer(agent, cell);
            for (int skip = random_below(std::popcount(steps)); skip > 0; --skip) {
                steps &= steps - 1;
            }
            const Cell next = grid_.neighbour(cell, std::countr_zero(steps));
            add_visitor(table_.visit_at(next, time + 1), size);
            if (const auto* oncoming = table_.visit_at(next, time); oncoming != nullptr && oncoming->next == cell) {
                add_visitor(oncoming, size);
            }
            cell = next;
        }
    }

    void build_neighbourhood(int delayed, std::size_t size) {
        neighbourhood_ = {delayed};
        for (int tries = 0; tries < 8 && neighbourhood_.size() < size; ++tries) {
            add_blockers(tries < 2 ? delayed : neighbourhood_[random_below(neighbourhood_.size())], size);
        }
        // Shuffles the planning order. Half of the time, the delayed agent stays first.
        for (std::size_t index = random_below(2); index < neighbourhood_.size(); ++index) {
            std::swap(neighbourhood_[index], neighbourhood_[index + random_below(neighbourhood_.size() - index)]);
        }
    }

    /// Plans the neighbourhood's paths again, and returns the number of steps saved.
    int replan() {
        int slack = 0;
        for (const int agent : neighbourhood_) {
            slack += delay_of(agent);
            table_.remove(paths_[agent]);
        }
        new_paths_.clear();
        for (const int agent : neighbourhood_) {
            const Task task{paths_[agent].front(), paths_[agent].back()};
            Path path = table_.find(agent, task, fields_.distance(agent) + slack, random_.next_bits());
            if (path.empty()) {
                break;
            }
            slack -= static_cast<int>(path.size()) - 1 - fields_.distance(agent);
            table_.add(agent, path);
            new_paths_.push_back(std::move(path));
        }

        const std::scoped_lock lock(shared_.mutex);
        if (new_paths_.size() == neighbourhood_.size() && shared_.changed[thread_].empty()) {
            publish();
            return slack;
        }
        std::ranges::for_each(new_paths_, [&](const Path& path) { table_.remove(path); });
        const bool is_outdated = synchronise();
        const bool is_valid = new_paths_.size() == neighbourhood_.size() && !is_outdated &&
                              std::ranges::all_of(new_paths_, [&](const Path& path) { return table_.admits(path); });
        if (is_valid) {
            publish();
        }
        std::ranges::for_each(neighbourhood_, [&](int agent) { table_.add(agent, paths_[agent]); });
        return is_valid ? slack : 0;
    }

    /// Copies in the other threads' changes. The neighbourhood's paths must be out of the table. Returns whether any of
    /// those paths changed.
    bool synchronise() {
        std::vector<int>& changed = shared_.changed[thread_];
        std::ranges::sort(changed);
        changed.erase(std::ranges::unique(changed).begin(), changed.end());
        const auto is_in_neighbourhood = [&](int agent) { return std::ranges::contains(neighbourhood_, agent); };
        for (const int agent : changed) {
            if (!is_in_neighbourhood(agent)) {
                table_.remove(paths_[agent]);
            }
            paths_[agent] = shared_.paths[agent];
        }
        const bool is_outdated = std::erase_if(changed, is_in_neighbourhood) > 0;
        std::ranges::for_each(changed, [&](int agent) { table_.add(agent, paths_[agent]); });
        changed.clear();
        return is_outdated;
    }

    void publish() {
        for (std::size_t index = 0; index < neighbourhood_.size(); ++index) {
            const int agent = neighbourhood_[index];
            if (paths_[agent] == new_paths_[index]) {
                continue;
            }
            shared_.paths[agent] = paths_[agent] = new_paths_[index];
            for (std::size_t thread = 0; thread < shared_.changed.size(); ++thread) {
                if (thread != thread_) {
                    shared_.changed[thread].push_back(agent);
                }
            }
        }
    }

    const Grid& grid_;
    const FlowFields& fields_;
    SharedPaths& shared_;
    std::size_t thread_;
    Random random_;
    ReservationTable table_;
    std::vector<Path> paths_;
    std::array<SizeOption, 5> size_options_{{{1}, {2}, {4}, {8}, {16}}};
    std::size_t cursor_ = random_.next_bits() >> 32U;
    std::vector<int> neighbourhood_;
    /// The neighbourhood's new paths, as many as were found.
    std::vector<Path> new_paths_;
};

} // namespace

void improve_with_lns(const Grid& grid, const FlowFields& fields, std::vector<Path>& paths, const SolveOptions& options,
                      JobPool& jobs) {
    // Each thread has its own reservation table, and more threads would mostly undo each other's work.
    const std::size_t threads = std::min(jobs.threads(), 8);
    SharedPaths shared{.paths = paths, .changed = std::vector<std::vector<int>>(threads)};
    jobs.for_each(threads, [&](std::size_t thread) {
        LnsWorker(grid, fields, shared, thread, options.seed + thread).run(options.deadline);
    });
}

} // namespace cairn::nav
