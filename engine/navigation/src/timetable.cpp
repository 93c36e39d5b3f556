#include "timetable.hpp"

#include <algorithm>

namespace cairn::nav {
namespace {

using Visit = Timetable::Visit;

/// Calls `take(cell, visit)` for each stay along a path.
void each_visit(int walker, const Path& path, auto take) {
    const int length = static_cast<int>(path.size());
    for (int first = 0, last = 0; first < length; first = ++last) {
        while (last + 1 < length && path[last + 1] == path[first]) {
            ++last;
        }
        take(path[first], last + 1 < length ? Visit{first, last, walker, path[last + 1]}
                                            : Visit{first, Timetable::for_ever, walker, no_cell});
    }
}

/// How many of the visits start by this time.
int started_by(std::span<const Visit> visits, int time) {
    int low = 0;
    for (int count = static_cast<int>(visits.size()); count > 0; count /= 2) {
        low += visits[low + count / 2].first <= time ? count - count / 2 : 0;
    }
    return low;
}

} // namespace

Timetable::Timetable(const Grid& grid, const GoalFields& fields)
    : grid_(grid), fields_(fields), cells_(grid.cell_count()) {}

void Timetable::add(int walker, const Path& path) {
    each_visit(walker, path, [&](Cell cell, const Visit& visit) {
        std::vector<Visit>& visits = cells_[cell].visits;
        visits.insert(visits.begin() + started_by(visits, visit.first), visit);
    });
}

void Timetable::remove(const Path& path) {
    each_visit(nobody, path, [&](Cell cell, const Visit& visit) {
        std::vector<Visit>& visits = cells_[cell].visits;
        visits.erase(visits.begin() + started_by(visits, visit.first) - 1);
    });
}

const Visit* Timetable::visit_at(Cell cell, int time) const {
    const int count = started_by(visits(cell), time);
    return count > 0 && visits(cell)[count - 1].last >= time ? &visits(cell)[count - 1] : nullptr;
}

bool Timetable::admits(const Path& path) const {
    bool is_clear = true;
    each_visit(nobody, path, [&](Cell cell, const Visit& visit) {
        if (const int count = started_by(visits(cell), visit.last); count > 0) {
            const Visit& before = visits(cell)[count - 1];
            const bool swaps = visit.first > 0 && before.last == visit.first - 1 && before.next == path[before.last];
            is_clear = is_clear && before.last < visit.first && !swaps;
        }
    });
    return is_clear;
}

int& Timetable::arrival(Cell cell, int gap) {
    Schedule& schedule = cells_[cell];
    if (schedule.search != search_) {
        schedule.search = search_;
        schedule.first_gap = static_cast<int>(arrivals_.size());
        arrivals_.resize(arrivals_.size() + schedule.visits.size() + 1, for_ever);
    }
    return arrivals_[schedule.first_gap + gap];
}

Path Timetable::path_to(int node) const {
    Path path(nodes_[node].time + 1);
    for (auto end = path.end(); node >= 0; node = nodes_[node].parent) {
        const auto begin = path.begin() + nodes_[node].time;
        std::fill(begin, end, nodes_[node].cell);
        end = begin;
    }
    return path;
}

Path Timetable::find(int walker, const Journey& journey, int latest, std::uint64_t luck) {
    // It cannot settle before the last of the others has crossed its goal.
    const std::span<const Visit> at_goal = visits(journey.goal);
    const int earliest = std::max(fields_.distance(walker), at_goal.empty() ? 0 : at_goal.back().last + 1);
    if (earliest > latest) {
        return {};
    }
    ++search_;
    arrivals_.clear();
    nodes_.clear();
    // By the least time of arrival at the goal. Each is a stack, so that the search runs deep among equals.
    buckets_.assign(latest - earliest + 1, -1);
    const auto open = [&](Node node) {
        if (int& known = arrival(node.cell, node.gap); node.time < known) {
            known = node.time;
            int& bucket = buckets_[std::max(node.time + node.distance - earliest, 0)];
            node.next = std::exchange(bucket, static_cast<int>(nodes_.size()));
            nodes_.push_back(node);
        }
    };
    open({.cell = journey.start, .gap = 0, .time = 0, .distance = fields_.distance(walker), .parent = -1});

    for (int& bucket : buckets_) {
        while (bucket >= 0) {
            const int index = bucket;
            const Node node = nodes_[index];
            bucket = node.next;
            if (node.time > arrival(node.cell, node.gap)) {
                continue;
            }
            const std::span<const Visit> here = visits(node.cell);
            const bool is_last_gap = node.gap == std::ssize(here);
            if (node.cell == journey.goal && is_last_gap) {
                return path_to(index);
            }
            const int must_be_gone = is_last_gap ? for_ever : here[node.gap].first;
            const auto expand = [&](Cell cell, int distance) {
                const std::span<const Visit> there = visits(cell);
                const int limit = std::min(must_be_gone, latest - distance);
                for (int gap = started_by(there, node.time + 1); gap <= std::ssize(there); ++gap) {
                    const int opens = gap == 0 ? 0 : there[gap - 1].last + 1;
                    const int time = std::max(opens, node.time + 1);
                    if (time > limit) {
                        break;
                    }
                    const bool swaps = time == opens && there[gap - 1].next == node.cell;
                    if (!swaps && (gap == std::ssize(there) || time < there[gap].first)) {
                        open({.cell = cell, .gap = gap, .time = time, .distance = distance, .parent = index});
                    }
                }
            };
            const unsigned nearer = fields_.nearer(walker, node.cell);
            const unsigned farther = node.time + node.distance + 2 > latest ? 0 : grid_.links(node.cell) & ~nearer;
            luck = luck * 6364136223846793005ULL + 1;
            // The nearer ones go in last, to come out first.
            for (const auto& [steps, change] : {std::pair(farther, 1), std::pair(nearer, -1)}) {
                for (unsigned turn = 0; turn < 4; ++turn) {
                    if (const Direction step = turn ^ (luck >> 62U); (steps >> step & 1U) != 0) {
                        expand(grid_.beside(node.cell, step), node.distance + change);
                    }
                }
            }
        }
    }
    return {};
}

} // namespace cairn::nav
