#include "crowd.hpp"

#include <cairn/core/hash.hpp>

#include <algorithm>
#include <bit>
#include <utility>

namespace cairn::nav {
namespace {

// In steps. The deep one is taken when there is this much work to spare for each.
constexpr int deep_look = 6;
constexpr int shallow_look = 3;
constexpr int deep_look_work = 200;

constexpr int turn_work = 20;
/// In a tick, however small the budget.
constexpr int least_turns = 32;

double rate_of(const Crowd::Traits& traits) {
    return static_cast<double>(Crowd::one_tick) / static_cast<double>(traits.pace);
}

template <class Item>
std::vector<Item>& emptied(std::vector<Item>& items) {
    items.clear();
    return items;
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
    auto& open = emptied(scratch_.open);
    auto& seen = emptied(scratch_.seen);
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

bool Crowd::outranks(int walker, int other) const {
    const auto rank = [&](int index) {
        const Member& member = members_[index];
        return std::tuple(member.on_errand, member.on_errand ? member.traits.priority : 0, -member.since, index);
    };
    return rank(walker) > rank(other);
}

Yield Crowd::yields(int walker, int to) const {
    const Member& member = members_[walker];
    // If moves could be queued far ahead, each wait would add to the last and a dense crowd would freeze.
    if (member.free_at > now() + one_tick + member.traits.pace / 2 || (member.traits.holds_ground && is_home(walker))) {
        return Yield::never;
    }
    if (settings.cooperative && member.traits.team == members_[to].traits.team &&
        (is_home(walker) ? !member.on_errand : member.held_up || !outranks(walker, to))) {
        return Yield::anywhere;
    }
    return member.moves.size() == 1 ? Yield::onward : Yield::never;
}

void Crowd::tick(Time span) {
    tick_end_ = now_ + span;
    events_.clear();
    std::erase_if(active_, [&](int walker) {
        if (busy_until_[walker] >= tick_end_) {
            return false;
        }
        Member& member = members_[walker];
        member.active = member.present && (member.on_errand || !member.standing || cell_of(walker) != member.target ||
                                           grid_.cost(member.target) == 0);
        return !member.active;
    });
    if (const std::size_t count = members_.size() - free_members_.size(); count > 0) {
        beats_ += total_rate_ / static_cast<double>(count) * static_cast<double>(span) / one_tick;
    }

    // Tables come first, so that an order is acted on at once, but they leave the turns up to half.
    work_left_ = settings.budget;
    make_tables(settings.budget - std::min(turns_work_, settings.budget / 2));
    const std::int64_t before_turns = work_left_;
    take_turns();
    turns_work_ = (before_turns - work_left_) * 5 / 4;
    make_tables(work_left_);
    work_done_ = settings.budget - work_left_;

    now_ = tick_end_;
    finish_moves();
}

void Crowd::take_turns() {
    ready_.clear();
    for (const int walker : active_) {
        if (busy_until_[walker] < tick_end_ && is_due(walker)) {
            ready_.push_back(walker);
        }
    }
    // When too many are due at once, the longest due go first. That also puts them out of step for later.
    const std::size_t most = std::max<std::int64_t>(settings.budget / (3 * turn_work), least_turns);
    if (ready_.size() > most) {
        std::ranges::stable_sort(ready_, {}, [&](int walker) { return members_[walker].next_turn; });
        ready_.resize(most);
    }
    work_left_ -= turn_work * std::ssize(ready_);
    // Each table has left the cache since its walker's last turn. In a loop of their own, the misses overlap.
    for (const int walker : ready_) {
        if (const DistanceTable* table = members_[walker].table.get()) {
            for (const int row : {-3, 3}) {
                __builtin_prefetch(&table->at(grid_.x_of(cell_of(walker)), grid_.y_of(cell_of(walker)) + row));
            }
        }
    }
    for (const int walker : ready_) {
        check_way(walker);
    }
    std::erase_if(ready_, [&](int walker) { return is_home(walker); });
    std::ranges::sort(ready_, [&](int first, int second) { return outranks(first, second); });
    if (settings.cooperative) {
        // One untangling moves the cells of others, so those are left out afterwards.
        std::ranges::any_of(ready_, [&](int walker) { return untangle(walker); });
        std::erase_if(ready_, [&](int walker) { return !is_due(walker); });
    }
    const int depth = work_left_ > std::ssize(ready_) * deep_look_work ? deep_look : shallow_look;
    for (const int walker : ready_) {
        advise(walker, depth);
    }
    for (const int walker : ready_) {
        stepper_.choose(walker);
    }
    commit_moves();
    for (const int walker : ready_) {
        if (Member& member = members_[walker]; is_due(walker)) {
            member.next_turn = now() + std::max(member.traits.pace / 3, one_tick);
            lookahead_.withdraw(member.intent);
            set_standing(walker, true);
        }
    }
}

// Gives each step of the stepper's round its time, and ends the round.
void Crowd::commit_moves() {
    auto& movers = emptied(scratch_.movers);
    auto& follows = emptied(scratch_.follows);
    movers.reserve(members_.capacity());
    follows.reserve(members_.capacity());
    const auto diagonal_of = [&](Cell from, Direction step) -> Time& {
        const Cell square = from + std::min(step_x[step], 0) + std::min(step_y[step], 0) * grid_.stride();
        return passages_[square].crossed[step % 2];
    };
    const auto keep_behind = [&](int walker, const Move& ahead) {
        Move& move = members_[walker].moves.back();
        const Move before = move;
        move.start = std::max(move.start, opposed(move.step, ahead.step) ? ahead.end : ahead.start);
        const Time duration = members_[walker].traits.pace * (is_diagonal(move.step) ? 181 : 128) / 128;
        move.end = std::max({move.end, move.start + duration, ahead.end});
        return move.start != before.start || move.end != before.end;
    };

    for (const int walker : stepper_.decided()) {
        const Direction step = stepper_[walker].step;
        if (step == stay) {
            continue;
        }
        movers.push_back(walker);
        std::vector<Move>& moves = members_[walker].moves;
        moves.push_back({cell_of(walker), step, moves.empty() ? now() : moves.back().end});
        keep_behind(walker, {});
        grid_.cover(cell_of(walker), size_of(walker), [&](Cell from) {
            const Cell to = grid_.beside(from, step);
            if (const int ahead = stepper_.occupant(to); ahead == nobody) {
                keep_behind(walker, passages_[to].left);
            } else if (ahead != walker) {
                follows.emplace_back(walker, ahead);
            }
            if (is_diagonal(step)) {
                const Cell side = grid_.beside(from, step - 4);
                keep_behind(walker, {.start = diagonal_of(side, 4 + (step + 1) % 4)});
            }
        });
    }
    // Those ahead mostly come first, so only a ring takes more than one pass to settle.
    for (bool changed = true; std::exchange(changed, false);) {
        for (const auto& [walker, ahead] : follows) {
            changed = keep_behind(walker, members_[ahead].moves.back()) || changed;
        }
    }

    for (const int walker : movers) {
        Member& member = members_[walker];
        const Move& move = member.moves.back();
        wake(walker);
        member.since = is_home(walker) && !member.on_errand ? now_ : member.since;
        set_standing(walker, false);
        grid_.cover(move.from, size_of(walker), [&](Cell from) {
            passages_[from].left = move;
            if (is_diagonal(move.step)) {
                diagonal_of(from, move.step) = move.end;
            }
        });
        member.next_turn = member.free_at = move.end;
        busy_until_[walker] = member.moves.front().end;
        if (move.step != stepper_[walker].advice || ++member.followed >= member.intent.length) {
            lookahead_.withdraw(member.intent);
        }
        stepper_[walker].heading = move.step;
    }
    for (const int walker : stepper_.decided()) {
        const Member& member = members_[walker];
        const bool goes_on = stepper_[walker].step != stay && member.followed < member.intent.length;
        stepper_[walker].advice = goes_on ? member.intent.steps[member.followed] : Stepper::no_advice;
    }
    stepper_.commit();
}

void Crowd::finish_moves() {
    for (const int walker : active_) {
        if (busy_until_[walker] > now()) {
            continue;
        }
        Member& member = members_[walker];
        while (!member.moves.empty() && member.moves.front().end <= now()) {
            member.moves.erase(member.moves.begin());
        }
        busy_until_[walker] = member.moves.empty() ? 0 : member.moves.front().end;
        if (member.moves.empty() && is_home(walker)) {
            if (std::exchange(member.on_errand, false)) {
                events_.push_back({walker, true});
            }
            give_table(walker, nullptr);
            lookahead_.withdraw(member.intent);
            stepper_[walker].advice = Stepper::no_advice;
            set_standing(walker, true);
        }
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
