// A crowd's tick: who takes a turn, who yields to whom, and when each step is made.
#include "crowd.hpp"

#include <algorithm>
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

} // namespace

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
    auto& movers = scratch_.movers;
    auto& follows = scratch_.follows;
    movers.clear();
    follows.clear();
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

} // namespace cairn::nav
