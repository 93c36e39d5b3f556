#include "crowd.hpp"

#include <cairn/core/hash.hpp>

#include <algorithm>
#include <bit>
#include <utility>

namespace cairn::nav {
namespace {

double rate_of(const Crowd::Traits& traits) {
    return static_cast<double>(Crowd::one_tick) / static_cast<double>(traits.pace);
}

} // namespace

Crowd::Crowd(Grid grid, std::uint64_t seed)
    : grid_(std::move(grid)), stepper_(grid_, *this, seed), lookahead_(grid_, *this), presence_(grid_.cell_count()),
      obstacles_(grid_.cell_count()), claims_(grid_.cell_count(), nobody), passages_(grid_.cell_count()),
      flooded_(grid_.cell_count()), tolls_(grid_.cell_count()), search_(grid_, presence_, tolls_),
      obstacle_presence_(grid_.cell_count()) {}

void Crowd::set_cost(Cell cell, int cost) {
    if (cost == grid_.cost(cell)) {
        return;
    }
    ++revision_;
    opened_revision_ = grid_.cost(cell) == 0 ? revision_ : opened_revision_;
    grid_.set_cost(cell, cost);
    if (cost == 0 && claims_[cell] != nobody) {
        wake(claims_[cell]);
    }
}

void Crowd::obstruct(Cell cell, int change) {
    obstacles_[cell] += change;
    obstacle_presence_[cell] = is_obstructed(cell) ? immovable : vacant;
    refresh_presence(cell);
}

void Crowd::refresh_presence(Cell cell) {
    --presence_counts_[presence_[cell]];
    presence_[cell] = obstacle_presence_[cell];
    if (const int walker = stepper_.occupant(cell);
        walker != nobody && members_[walker].standing && !is_obstructed(cell)) {
        presence_[cell] = members_[walker].traits.holds_ground && is_home(walker) ? immovable : friends_of(walker);
    }
    ++presence_counts_[presence_[cell]];
}

void Crowd::set_standing(int walker, bool standing) {
    if (std::exchange(members_[walker].standing, standing) || standing) {
        grid_.cover(cell_of(walker), size_of(walker), [&](Cell cell) { refresh_presence(cell); });
    }
}

Cell Crowd::nearest_floor(int x, int y, int size, int reach) const {
    Cell nearest = no_cell;
    int least = std::numeric_limits<int>::max();
    for (int ring = 0; ring <= reach && ring * ring < least; ++ring) {
        for (int down = -ring; down <= ring; ++down) {
            for (int across = -ring; across <= ring; across += std::abs(down) == ring ? 1 : 2 * ring) {
                const int squared = across * across + down * down;
                if (squared < least && grid_.contains(x + across, y + down) &&
                    grid_.fits(grid_.cell(x + across, y + down), size)) {
                    nearest = grid_.cell(x + across, y + down);
                    least = squared;
                }
            }
        }
    }
    return nearest;
}

// The accepted cell that is nearest in a straight line, among those that can be walked to without going farther.
Cell Crowd::flood(Cell from, int size, const std::function<bool(Cell)>& accepts) {
    auto& open = scratch_.open;
    auto& seen = scratch_.seen;
    open.clear();
    seen.clear();
    const auto see = [&](Cell cell) {
        if (!flooded_[cell]) {
            flooded_[cell] = true;
            seen.push_back(cell);
            const int across = grid_.x_of(cell) - grid_.x_of(from);
            const int down = grid_.y_of(cell) - grid_.y_of(from);
            open.emplace_back(across * across + down * down, cell);
            std::ranges::push_heap(open, std::greater());
        }
    };
    Cell found = no_cell;
    for (see(from); found == no_cell && !open.empty();) {
        std::ranges::pop_heap(open, std::greater());
        const Cell cell = open.back().second;
        open.pop_back();
        found = grid_.fits(cell, size) && accepts(cell) ? cell : no_cell;
        for (unsigned links = found == no_cell ? grid_.links(cell, size) & 15U : 0; links != 0; links &= links - 1) {
            see(grid_.beside(cell, std::countr_zero(links)));
        }
    }
    work_left_ -= 3 * std::ssize(seen);
    for (const Cell cell : seen) {
        flooded_[cell] = false;
    }
    return found;
}

int Crowd::join(int x, int y, int size, const Traits& traits) {
    grid_.prepare(size);
    const auto is_taken = [&](Cell cell) {
        return stepper_.occupant(cell) != nobody || claims_[cell] != nobody || is_obstructed(cell) ||
               passages_[cell].left.end > now();
    };
    Cell cell = nearest_floor(x, y, size, std::max(grid_.width(), grid_.height()));
    cell = cell == no_cell ? cell : flood(cell, size, [&](Cell at) { return !grid_.any_covered(at, size, is_taken); });
    if (cell == no_cell) {
        return nobody;
    }
    if (free_members_.empty()) {
        free_members_.push_back(static_cast<int>(members_.size()));
        members_.emplace_back();
        busy_until_.emplace_back();
    }
    const int walker = free_members_.back();
    free_members_.pop_back();
    members_[walker].present = true;
    members_[walker].traits = traits;
    // One that is pushed in mid-step has two.
    members_[walker].moves.reserve(2);
    total_rate_ += rate_of(traits);
    stepper_.place(walker, cell, size);
    claim_near(walker, cell);
    set_standing(walker, true);
    return walker;
}

void Crowd::leave(int walker) {
    Member& member = members_[walker];
    aim(walker, no_cell);
    set_standing(walker, false);
    stepper_.lift(walker);
    lookahead_.withdraw(member.intent);
    total_rate_ -= rate_of(member.traits);
    // It stays in `active_` until the next tick, whoever has its number by then.
    member = {.active = member.active};
    busy_until_[walker] = 0;
    free_members_.push_back(walker);
}

void Crowd::set_traits(int walker, const Traits& traits) {
    Member& member = members_[walker];
    total_rate_ += rate_of(traits) - rate_of(member.traits);
    const Cell target = member.target;
    const bool changes_team = traits.team != member.traits.team;
    const bool claimed = member.claimed;
    if (changes_team) {
        aim(walker, no_cell);
    }
    member.traits = traits;
    if (changes_team) {
        claimed ? claim_near(walker, target) : aim(walker, target);
    }
    set_standing(walker, member.standing);
}

void Crowd::wake(int walker) {
    if (Member& member = members_[walker]; !std::exchange(member.active, true)) {
        member.since = now_;
        member.next_turn = std::max(member.free_at, now());
        active_.push_back(walker);
    }
}

void Crowd::aim(int walker, Cell target) {
    Member& member = members_[walker];
    if (std::exchange(member.claimed, false)) {
        grid_.cover(member.target, size_of(walker), [&](Cell cell) { claims_[cell] = nobody; });
    }
    if (target == member.target) {
        return;
    }
    if (member.target != no_cell && --destinations_[key_of(walker)].walkers == 0) {
        destinations_.erase(key_of(walker));
    }
    member.target = target;
    if (target != no_cell) {
        ++destinations_[key_of(walker)].walkers;
    }
    give_table(walker, nullptr);
    lookahead_.withdraw(member.intent);
}

void Crowd::claim_near(int walker, Cell spot) {
    const int size = size_of(walker);
    const auto is_claimed = [&](Cell cell) { return claims_[cell] != nobody && claims_[cell] != walker; };
    const auto is_free = [&](Cell cell) {
        return !grid_.any_covered(cell, size, is_claimed) && (cell == cell_of(walker) || !is_barrier(walker, cell));
    };
    const Cell home = flood(spot, size, std::cref(is_free));
    aim(walker, home == no_cell ? cell_of(walker) : home);
    if (home != no_cell) {
        members_[walker].claimed = true;
        grid_.cover(home, size, [&](Cell cell) { claims_[cell] = walker; });
    }
}

void Crowd::go_to(int walker, Cell spot) {
    Member& member = members_[walker];
    if (member.on_errand && spot == member.spot && spot != no_cell) {
        return;
    }
    wake(walker);
    member.since = member.on_errand ? member.since : now_;
    member.on_errand = true;
    member.spot = spot;
    member.next_turn = std::max(member.free_at, now());
    aim(walker, spot);
    set_standing(walker, member.standing);
    if (spot != no_cell && member.table == nullptr) {
        ask_for_table(walker);
    }
}

void Crowd::stop(int walker) {
    if (std::exchange(members_[walker].on_errand, false)) {
        members_[walker].spot = no_cell;
        claim_near(walker, cell_of(walker));
    }
}

std::size_t Crowd::table_bytes() const {
    std::size_t bytes = 0;
    for (const Member& member : members_) {
        bytes += member.table ? member.table->bytes() / member.table.use_count() : 0;
    }
    return bytes;
}

void Crowd::hash(Hasher& hasher) const {
    hasher.add(stepper_.random.state);
    hasher.add(now_);
    hasher.add(revision_);
    hasher.add(table_queue_.size());
    for (int walker = 0; walker < std::ssize(members_); ++walker) {
        const Member& member = members_[walker];
        if (!member.present) {
            continue;
        }
        hasher.add(std::array<Time, 7>{walker, cell_of(walker), member.spot, member.target, member.since,
                                       member.next_turn, member.table ? member.table->made : -1});
        for (const Move& move : member.moves) {
            hasher.add(std::array<Time, 3>{move.step, move.start, move.end});
        }
    }
    for (Cell cell = 0; cell < grid_.cell_count(); ++cell) {
        hasher.add(static_cast<std::uint8_t>(grid_.cost(cell)));
    }
}

} // namespace cairn::nav
