#include "crowd.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

namespace cairn::nav {
namespace {

/// With this many bound for one cell, a table of the whole grid is made for all of them.
constexpr int walkers_to_share = 4;
constexpr std::size_t most_shared_bytes = 128UL << 20U;
constexpr Crowd::Time least_table_age = 30 * Crowd::one_tick;
constexpr Crowd::Time most_shared_age = 600 * Crowd::one_tick;

// What one way adds to the toll of a straight step onto its cells: in any direction, and against it.
constexpr int crowding_toll = 12;
constexpr int oncoming_toll = 48;
constexpr int most_extra_greed = 12;
constexpr std::size_t longest_counted_way = 512;

/// One that has come no nearer in this many turns looks for another way, if its table is this old.
constexpr int stalls_to_reroute = 12;
constexpr Crowd::Time reroute_age = 240 * Crowd::one_tick;
/// After this many, that way keeps well clear of friends who stand.
constexpr int stalls_to_avoid = 48;
/// And after this many, one that only stepped aside gives up going back.
constexpr int stalls_to_resettle = 90;
constexpr int cells_checked = 4;
/// One that has come no nearer in this many turns stops being polite, and leaves it to priority.
constexpr int most_polite_stalls = 6;
/// The work of one expansion in space and time.
constexpr int lookahead_work = 5;

/// The steepest way down from a cell, given the distances round it.
struct Descent {
    Direction step = stay;
    int drop = 0;
    int run = 1;
};

Descent steepest(const Grid& grid, Cell cell, unsigned links, const std::array<std::uint16_t, 9>& known) {
    Descent best;
    for (; links != 0; links &= links - 1) {
        const Direction step = std::countr_zero(links);
        const Descent next{step, known[stay] - known[step], grid.step_cost(cell, step)};
        best = next.drop * best.run > best.drop * next.run ? next : best;
    }
    return best;
}

} // namespace

bool Crowd::is_barrier(int walker, Cell cell) const {
    return grid_.any_covered(cell, size_of(walker), [&](Cell covered) {
        return presence_[covered] != vacant && presence_[covered] != friends_of(walker) &&
               stepper_.occupant(covered) != walker;
    });
}

bool Crowd::is_barred(int walker, Cell from, Direction step) const {
    const auto beside = [&](Direction side) { return is_barrier(walker, grid_.beside(from, side)); };
    return beside(step) || (is_diagonal(step) && (beside(step - 4) || beside((step + 1) % 4)));
}

// Or `stay`, at the target and where it has no way on.
Direction Crowd::downhill(int walker, Cell cell) const {
    if (const DistanceTable* table = members_[walker].table.get()) {
        return steepest(grid_, cell, grid_.links(cell, size_of(walker)),
                        table->around(grid_.x_of(cell), grid_.y_of(cell)))
            .step;
    }
    const Detours detours = slopes(walker, cell);
    return std::min<std::ptrdiff_t>(std::ranges::find(detours, 0) - detours.begin(), stay);
}

// As `detours`, but blind to barriers.
Detours Crowd::slopes(int walker, Cell cell) const {
    const Member& member = members_[walker];
    const unsigned links = grid_.links(cell, size_of(walker));
    const bool is_there = cell == member.target || member.target == no_cell;
    Detours detours;
    detours.fill(closed);
    // Two waits are just better than a step back and a step forward, or one that is held up would pace about.
    detours[stay] = is_there ? 0 : straight_length * std::max(grid_.cost(cell), 1) - 1;

    // Traffic makes a table steeper than the ground, so its slopes are measured against the steepest one here.
    std::array<std::uint16_t, 9> known{};
    Descent best;
    if (member.table && !is_there) {
        known = member.table->around(grid_.x_of(cell), grid_.y_of(cell));
        best = steepest(grid_, cell, links, known);
    }
    for (unsigned left = links; left != 0; left &= left - 1) {
        const Direction step = std::countr_zero(left);
        if (best.drop > 0 && known[step] != DistanceTable::unknown &&
            (known[step] <= known[stay] || !opposed(step, best.step))) {
            const int length = grid_.step_cost(cell, step);
            const int drop = known[stay] - known[step];
            detours[step] = std::clamp(length - drop * best.run / best.drop, 0, 2 * length);
        } else if (member.table || is_there) {
            detours[step] = 2 * grid_.step_cost(cell, step);
        } else {
            // Until its table is made, it makes straight for the target.
            detours[step] = grid_.step_cost(cell, step) - grid_.estimate(cell, member.target) +
                            grid_.estimate(grid_.beside(cell, step), member.target) +
                            (grid_.cost(cell) == 0 ? length_of(step) : 0);
        }
    }
    return detours;
}

Detours Crowd::detours(int walker, Cell cell) const {
    Detours detours = slopes(walker, cell);
    const int size = size_of(walker);
    const unsigned open = grid_.links(cell, size);
    const Presence friends = friends_of(walker);
    bool is_clear = size == 1;
    for (unsigned links = open; links != 0; links &= links - 1) {
        const Presence there = presence_[grid_.beside(cell, std::countr_zero(links))];
        is_clear &= there == vacant || there == friends;
    }
    for (unsigned links = is_clear ? 0 : open; links != 0; links &= links - 1) {
        const Direction step = std::countr_zero(links);
        if (is_barred(walker, cell, step)) {
            detours[step] = closed;
        }
    }
    return detours;
}

Crowd::TableKey Crowd::key_of(int walker) const {
    return {members_[walker].target, size_of(walker), members_[walker].traits.team};
}

void Crowd::ask_for_table(int walker) {
    if (!std::exchange(members_[walker].wants_table, true)) {
        // A short search is over at once, and its walker is the one most likely to be in the way.
        const bool is_near = grid_.estimate(cell_of(walker), members_[walker].target) <= 8 * straight_length;
        table_queue_.insert(is_near && members_[walker].table == nullptr ? table_queue_.begin() : table_queue_.end(),
                            walker);
    }
}

// The tolls steer later searches off busy cells, and above all away from oncoming traffic, so that lanes form.
void Crowd::count_way(const Member& member, int change) {
    Cell cell = member.way_start;
    for (const auto [step, narrowness] : member.way) {
        cell = grid_.beside(cell, step);
        for (Direction other = 0; other < stay; ++other) {
            const int toll = (crowding_toll + (opposed(step, other) ? oncoming_toll * narrowness : 0)) *
                             length_of(other) / straight_length;
            tolls_[cell][other] += change * toll;
        }
    }
    traffic_ += change * std::ssize(member.way);
}

void Crowd::give_table(int walker, std::shared_ptr<const DistanceTable> table) {
    Member& member = members_[walker];
    member.stalls = member.table && table ? member.stalls : 0;
    member.table = std::move(table);
    member.wants_table = false;
    member.held_up = false;
    // One that is pushed to and fro has not come nearer for having a new table.
    const auto distance_of = [&](Cell cell) {
        return member.table ? member.table->at(grid_.x_of(cell), grid_.y_of(cell)) : 0;
    };
    if (member.stalls == 0 || distance_of(cell_of(walker)) < distance_of(member.closest_cell)) {
        member.closest_cell = cell_of(walker);
    }
    member.closest = distance_of(member.closest_cell);

    count_way(member, -1);
    member.way.clear();
    member.way_start = cell_of(walker);
    for (Cell cell = member.way_start;
         member.table && member.on_errand && settings.cooperative && member.way.size() < longest_counted_way;) {
        const Direction step = downhill(walker, cell);
        if (step == stay) {
            break;
        }
        cell = grid_.beside(cell, step);
        member.way.emplace_back(step, std::popcount(grid_.links(cell)) <= 2 ? 4 : 1);
    }
    count_way(member, 1);
    work_left_ -= 3 * std::ssize(member.way);
}

void Crowd::make_tables(std::int64_t allowance) {
    const std::int64_t kept = work_left_ - allowance;
    work_left_ = allowance;
    while (work_left_ > 0 && (searching_for_ != nobody || !table_queue_.empty())) {
        if (searching_for_ == nobody) {
            const int walker = table_queue_.front();
            table_queue_.pop_front();
            work_left_ -= 10;
            begin_table(walker);
        } else if (search_.resume(work_left_)) {
            finish_table();
        }
    }
    work_left_ += kept;
}

void Crowd::begin_table(int walker) {
    const Member& member = members_[walker];
    if (!member.wants_table) {
        return;
    }
    const int size = size_of(walker);
    Cell start = cell_of(walker);
    if (const unsigned exits = grid_.links(start, size); exits != 0 && !grid_.fits(start, size)) {
        start = grid_.beside(start, std::countr_zero(exits));
    }
    const Destination& destination = destinations_.at(key_of(walker));
    const std::shared_ptr<const DistanceTable> shared = destination.shared.lock();
    const bool is_fresh = shared && shared->revision == revision_ && now_ - shared->made < most_shared_age &&
                          (!member.table || shared->made > member.table->made);
    if (is_fresh && shared->at(grid_.x_of(start), grid_.y_of(start)) != DistanceTable::unknown) {
        give_table(walker, shared);
        return;
    }
    bool shares = destination.walkers >= walkers_to_share && !is_fresh;
    if (shares) {
        std::erase_if(shared_tables_, [](const auto& table) { return table.expired(); });
        shares = (shared_tables_.size() + 1) * grid_.cell_count() * sizeof(std::uint16_t) <= most_shared_bytes;
    }
    // Heavy traffic makes A*'s estimate far too low, and the search as wide as the grid.
    const int greed =
        16 + static_cast<int>(std::min<std::int64_t>(traffic_ * 4 / grid_.cell_count(), most_extra_greed));
    // A large walker may need several steps to clear the way, and so never do it for a push.
    const int friend_toll = straight_length * (member.stalls > stalls_to_avoid && !shares ? 20 : 1);
    using enum DistanceSearch::Extent;
    search_.begin({member.target, start, size, shares ? everywhere : corridor, friends_of(walker), friend_toll, greed,
                   presence_counts_[vacant] + presence_counts_[friends_of(walker)] < grid_.cell_count()});
    searching_for_ = walker;
    search_began_ = now_;
    search_revision_ = revision_;
}

void Crowd::finish_table() {
    const int walker = std::exchange(searching_for_, nobody);
    Member& member = members_[walker];
    const DistanceSearch::Query& query = search_.query();
    if (!member.wants_table || key_of(walker) != TableKey(query.goal, query.size, query.friends - 1)) {
        return;
    }
    if (search_.has_reached(query.start)) {
        const auto table = std::make_shared<DistanceTable>(search_.table(work_left_));
        table->made = search_began_;
        table->revision = search_revision_;
        if (table->is_shared) {
            destinations_.at(key_of(walker)).shared = shared_tables_.emplace_back(table);
        }
        give_table(walker, table);
    } else if (opened_revision_ > search_revision_) {
        table_queue_.push_back(walker);
    } else {
        if (std::exchange(member.on_errand, false)) {
            events_.push_back({walker, false});
        }
        member.spot = no_cell;
        member.wants_table = false;
        claim_near(walker, cell_of(walker));
    }
}

// It stays where it is. Idle ones whose places it has are away too, and take the nearest to where they are.
void Crowd::resettle(int walker) {
    std::vector<int> settlers{walker};
    grid_.cover(cell_of(walker), size_of(walker), [&](Cell cell) {
        if (const int owner = claims_[cell]; owner != nobody && owner != walker && !members_[owner].on_errand) {
            aim(owner, cell_of(owner));
            settlers.push_back(owner);
        }
    });
    for (const int settler : settlers) {
        claim_near(settler, cell_of(settler));
    }
}

// Looks a few cells down the walker's way, for its destination or for a reason to find another way.
void Crowd::check_way(int walker) {
    Member& member = members_[walker];
    if (member.target == no_cell) {
        events_.push_back({walker, false});
        stop(walker);
    }
    const int size = size_of(walker);
    if (member.claimed && !grid_.fits(member.target, size) && member.spot != member.target) {
        claim_near(walker, member.target);
    }
    if (!member.on_errand && member.stalls > stalls_to_resettle) {
        resettle(walker);
    }
    Cell cell = cell_of(walker);
    bool is_near = cell == member.target;
    bool meets_barrier = false;
    bool is_lost = false;
    member.held_up = member.table == nullptr && member.on_errand;
    for (int ahead = 0; ahead < cells_checked && cell != member.target && !is_lost; ++ahead) {
        const Direction step = downhill(walker, cell);
        is_lost = step == stay;
        meets_barrier = meets_barrier || (!is_lost && is_barred(walker, cell, step));
        member.held_up = member.held_up || (ahead == 0 && meets_barrier && member.standing);
        cell = grid_.beside(cell, step);
        is_near = is_near || cell == member.target ||
                  (claims_[cell] != nobody && member.on_errand && members_[claims_[cell]].spot == member.spot);
    }
    const bool is_taken = member.claimed && cell_of(walker) != member.target && is_barrier(walker, member.target);
    if (is_near && (!member.claimed || is_taken) && (work_left_ > 0 || cell_of(walker) == member.target)) {
        claim_near(walker, member.claimed || !member.on_errand ? member.target : member.spot);
    }
    if (cell_of(walker) == member.target) {
        return;
    }
    if (member.table == nullptr) {
        ask_for_table(walker);
        return;
    }
    const bool is_old = now_ - member.table->made >= least_table_age;
    const bool has_spare = table_queue_.size() < 8;
    const bool is_outdated = member.table->revision != revision_ && has_spare;
    const bool is_jammed = member.stalls > stalls_to_reroute && now_ - member.table->made > reroute_age && has_spare;
    if (is_lost || (is_jammed && settings.cooperative) || (is_old && (meets_barrier || is_outdated))) {
        ask_for_table(walker);
    }
    const int distance = member.table->at(grid_.x_of(cell_of(walker)), grid_.y_of(cell_of(walker)));
    member.stalls = distance < member.closest || member.held_up ? 0 : member.stalls + 1;
    if (distance < member.closest) {
        member.closest = distance;
        member.closest_cell = cell_of(walker);
    }
    member.since = member.held_up ? now_ : member.since;
}

void Crowd::advise(int walker, int depth) {
    Member& member = members_[walker];
    Intent& intent = member.intent;
    const bool is_polite = settings.cooperative && member.table && member.stalls <= most_polite_stalls;
    // With no work to spare, it keeps to the intent that it has.
    if (is_polite && work_left_ <= 0 && intent.length > 0) {
        return;
    }
    lookahead_.withdraw(intent);
    stepper_[walker].advice = Stepper::no_advice;
    if (!is_polite || work_left_ <= 0) {
        return;
    }
    const double count = static_cast<double>(members_.size() - free_members_.size());
    const double beats_a_step = total_rate_ / count * static_cast<double>(member.traits.pace) / one_tick;
    intent.start = cell_of(walker);
    intent.size = size_of(walker);
    intent.begins = static_cast<std::int64_t>(beats_ * Intent::beat);
    intent.pace = std::lround(std::clamp(beats_a_step, 0.25, 8.0) * Intent::beat);
    intent.heading = std::min(stepper_[walker].heading, stay);
    set_standing(walker, false);
    const int expansions =
        lookahead_.plan(walker, intent, {.depth = depth, .most_expansions = 60, .standing = presence_});
    work_left_ -= expansions * lookahead_work * intent.size;
    lookahead_.reserve(intent);
    member.followed = 0;
    stepper_[walker].advice = intent.steps[0];
}

std::vector<Cell> Crowd::outlook(int walker, std::size_t most) const {
    const Member& member = members_[walker];
    std::vector<Cell> cells;
    Cell cell = cell_of(walker);
    Direction heading = stay;
    for (int index = member.followed; cells.size() < most; ++index) {
        if (index < member.intent.length) {
            heading = member.intent.steps[index];
        } else {
            heading = slopes(walker, cell)[heading] == 0 ? heading : downhill(walker, cell);
            if (heading == stay || member.table == nullptr) {
                break;
            }
        }
        if (heading != stay) {
            cells.push_back(cell = grid_.beside(cell, heading));
        }
    }
    return cells;
}

} // namespace cairn::nav
