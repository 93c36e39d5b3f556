#include "planners/reservation_table.hpp"

#include <algorithm>

namespace cairn::nav {
namespace {

using Visit = ReservationTable::Visit;

/// Calls `take(cell, visit)` for each stay along a path.
void for_each_visit(int agent, const Path& path, auto take) {
    const int length = static_cast<int>(path.size());
    for (int first = 0, last = 0; first < length; first = ++last) {
        while (last + 1 < length && path[last + 1] == path[first]) {
            ++last;
        }
        take(path[first], last + 1 < length ? Visit{first, last, agent, path[last + 1]}
                                            : Visit{first, ReservationTable::forever, agent, no_cell});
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

ReservationTable::ReservationTable(const Grid& grid, const FlowFields& fields)
    : grid_(grid), fields_(fields), cells_(grid.cell_count()) {}

void ReservationTable::add(int agent, const Path& path) {
    for_each_visit(agent, path, [&](Cell cell, const Visit& visit) {
        std::vector<Visit>& visits = cells_[cell].visits;
        visits.insert(visits.begin() + started_by(visits, visit.first), visit);
    });
}

void ReservationTable::remove(const Path& path) {
    for_each_visit(no_agent, path, [&](Cell cell, const Visit& visit) {
        std::vector<Visit>& visits = cells_[cell].visits;
        visits.erase(visits.begin() + started_by(visits, visit.first) - 1);
    });
}

const Visit* ReservationTable::visit_at(Cell cell, int time) const {
    const int count = started_by(visits(cell), time);
    return count > 0 && visits(cell)[count - 1].last >= time ? &visits(cell)[count - 1] : nullptr;
}

bool ReservationTable::admits(const Path& path) const {
    bool is_clear = true;
    for_each_visit(no_agent, path, [&](Cell cell, const Visit& visit) {
        if (const int count = started_by(visits(cell), visit.last); count > 0) {
            const Visit& before = visits(cell)[count - 1];
            const bool swaps = visit.first > 0 && before.last == visit.first - 1 && before.next == path[before.last];
            is_clear = is_clear && before.last < visit.first && !swaps;
        }
    });
    return is_clear;
}

int& ReservationTable::arrival(Cell cell, int interval) {
    CellReservations& reservations = cells_[cell];
    if (reservations.search != search_) {
        reservations.search = search_;
        reservations.first_interval = static_cast<int>(arrivals_.size());
        arrivals_.resize(arrivals_.size() + reservations.visits.size() + 1, forever);
    }
    return arrivals_[reservations.first_interval + interval];
}

Path ReservationTable::path_to(int node) const {
    Path path(nodes_[node].time + 1);
    for (auto end = path.end(); node >= 0; node = nodes_[node].parent) {
        const auto begin = path.begin() + nodes_[node].time;
        std::fill(begin, end, nodes_[node].cell);
        end = begin;
    }
    return path;
}

Path ReservationTable::find(int agent, const Task& task, int latest, std::uint64_t seed) {
    // The agent cannot finish before the last other agent has crossed its goal.
    const std::span<const Visit> at_goal = visits(task.goal);
    const int earliest = std::max(fields_.distance(agent), at_goal.empty() ? 0 : at_goal.back().last + 1);
    if (earliest > latest) {
        return {};
    }
    ++search_;
    arrivals_.clear();
    nodes_.clear();
    // The open list, bucketed by earliest arrival at the goal. Each bucket is a stack, so ties are searched depth
    // first.
    buckets_.assign(latest - earliest + 1, -1);
    const auto open = [&](Node node) {
        if (int& known = arrival(node.cell, node.interval); node.time < known) {
            known = node.time;
            int& bucket = buckets_[std::max(node.time + node.distance - earliest, 0)];
            node.next = std::exchange(bucket, static_cast<int>(nodes_.size()));
            nodes_.push_back(node);
        }
    };
    open({.cell = task.start, .interval = 0, .time = 0, .distance = fields_.distance(agent), .parent = -1});

    for (int& bucket : buckets_) {
        while (bucket >= 0) {
            const int index = bucket;
            const Node node = nodes_[index];
            bucket = node.next;
            if (node.time > arrival(node.cell, node.interval)) {
                continue;
            }
            const std::span<const Visit> here = visits(node.cell);
            const bool is_last_interval = node.interval == std::ssize(here);
            if (node.cell == task.goal && is_last_interval) {
                return path_to(index);
            }
            const int leave_by = is_last_interval ? forever : here[node.interval].first;
            const auto expand = [&](Cell cell, int distance) {
                const std::span<const Visit> there = visits(cell);
                const int limit = std::min(leave_by, latest - distance);
                for (int interval = started_by(there, node.time + 1); interval <= std::ssize(there); ++interval) {
                    const int opens = interval == 0 ? 0 : there[interval - 1].last + 1;
                    const int time = std::max(opens, node.time + 1);
                    if (time > limit) {
                        break;
                    }
                    const bool swaps = time == opens && there[interval - 1].next == node.cell;
                    if (!swaps && (interval == std::ssize(there) || time < there[interval].first)) {
                        open({.cell = cell, .interval = interval, .time = time, .distance = distance, .parent = index});
                    }
                }
            };
            const unsigned nearer = fields_.nearer(agent, node.cell);
            const unsigned farther = node.time + node.distance + 2 > latest ? 0 : grid_.exits(node.cell) & ~nearer;
            seed = seed * 6364136223846793005ULL + 1;
            // Steps towards the goal are pushed last, so that they are popped first.
            for (const auto& [steps, change] : {std::pair(farther, 1), std::pair(nearer, -1)}) {
                for (unsigned turn = 0; turn < 4; ++turn) {
                    if (const Direction step = turn ^ (seed >> 62U); (steps >> step & 1U) != 0) {
                        expand(grid_.neighbour(node.cell, step), node.distance + change);
                    }
                }
            }
        }
    }
    return {};
}

} // namespace cairn::nav
