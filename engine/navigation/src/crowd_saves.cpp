// What cannot be worked out again is kept as it is. Tolls, bookings, claims and counts are sums over the members.
#include "crowd.hpp"

#include <algorithm>
#include <ranges>
#include <unordered_map>

namespace cairn::nav {
namespace {

bool is_time(Crowd::Time time) {
    return time >= 0 && time < Crowd::Time{1} << 61U;
}

/// Whether a walker that takes these steps is wholly on the grid from first to last.
bool stays_on(const Grid& grid, Cell start, int size, const auto& steps) {
    int x = grid.x_of(start);
    int y = grid.y_of(start);
    const auto is_on = [&] { return grid.contains(x, y) && grid.contains(x + size - 1, y + size - 1); };
    return is_on() && std::ranges::all_of(steps, [&](Direction step) {
               x += step_x[std::min(step, stay)];
               y += step_y[std::min(step, stay)];
               return step <= stay && is_on();
           });
}

bool is_on(const Grid& grid, Cell cell, int size) {
    return stays_on(grid, cell, size, std::array{stay});
}

bool is_sound_move(const Crowd::Move& move) {
    return move.step <= stay && is_time(move.start) && is_time(move.end) && move.start <= move.end;
}

} // namespace

void Crowd::Move::serialize(Archive& archive) {
    archive(from, step, start, end);
}

void Crowd::Member::serialize(Archive& archive) {
    archive(present, active);
    if (!present) {
        return;
    }
    archive(moves, next_turn, free_at, on_errand, claimed, standing, held_up, wants_table);
    archive(traits.pace, traits.priority, traits.team, traits.holds_ground);
    archive(spot, target, since, way_start, way, closest, closest_cell, stalls, followed);
    archive(intent.start, intent.begins, intent.pace, intent.size, intent.heading, intent.length, intent.steps);
}

bool Crowd::is_sound(const Member& member, const Stepper::Walker& own) const {
    const auto is_taken = [&](Cell cell) { return stepper_.occupant(cell) != nobody; };
    if (own.size < 1 || own.size > Grid::largest_walker || !is_on(grid_, own.cell, own.size) ||
        grid_.any_covered(own.cell, own.size, is_taken) || std::max(own.advice, own.heading) > Stepper::no_advice) {
        return false;
    }
    const auto is_place = [&](Cell cell) { return cell == no_cell || is_on(grid_, cell, own.size); };
    const auto can_be_made = [&](const Move& move) {
        return is_sound_move(move) && move.step < stay && move.start < move.end &&
               stays_on(grid_, move.from, own.size, std::array{move.step});
    };
    const Intent& intent = member.intent;
    const bool can_intend =
        intent.length == 0 || (intent.length <= Intent::longest && intent.size == own.size &&
                               stays_on(grid_, intent.start, own.size, std::span(intent.steps).first(intent.length)));
    const Traits& traits = member.traits;
    return can_intend && std::ranges::all_of(member.moves, can_be_made) &&
           std::ranges::all_of(std::array{member.next_turn, member.free_at, member.since}, is_time) &&
           traits.pace >= one_tick && traits.pace < Time{1} << 50U && traits.team >= 0 && traits.team <= highest_team &&
           is_place(member.spot) && is_place(member.target) &&
           (member.target != no_cell || (!member.claimed && !member.wants_table)) &&
           std::cmp_less_equal(static_cast<unsigned>(member.followed), Intent::longest) && member.stalls >= 0 &&
           member.stalls < std::numeric_limits<int>::max() / 2 &&
           (member.way.empty() ||
            stays_on(grid_, member.way_start, 1, member.way | std::views::transform(&Stretch::step)));
}

bool Crowd::lists_are_sound() const {
    const auto is_number = [&](int walker) { return walker >= 0 && walker < numbers(); };
    const auto those = [&](auto test) {
        return std::vector(std::from_range, std::views::iota(0, numbers()) | std::views::filter(test));
    };
    const auto sorted = [](std::vector<int> walkers) {
        std::ranges::sort(walkers);
        return walkers;
    };
    const auto is_count = [&](int count) { return count >= 0 && count <= grid_.cell_count(); };
    return sorted(free_members_) == those([&](int walker) { return !members_[walker].present; }) &&
           sorted(active_) == those([&](int walker) { return members_[walker].active; }) &&
           std::ranges::all_of(table_queue_, is_number) && (searching_for_ == nobody || is_number(searching_for_)) &&
           std::ranges::all_of(std::array{now_, search_began_, turns_work_}, is_time) &&
           std::ranges::all_of(presence_counts_, is_count) && std::abs(beats_) < 1e15 && std::abs(total_rate_) < 1e9;
}

void Crowd::put_back(int walker) {
    const Member& member = members_[walker];
    busy_until_[walker] = member.moves.empty() ? 0 : member.moves.front().end;
    lookahead_.reserve(member.intent);
    count_way(member, 1);
    if (member.target != no_cell) {
        ++destinations_[key_of(walker)].walkers;
    }
    if (member.claimed) {
        grid_.cover(member.target, size_of(walker), [&](Cell cell) { claims_[cell] = walker; });
    }
}

// Each is written where it is first met, and by its number after that. Zero is none.
void Crowd::serialize_tables(Archive& archive) {
    std::unordered_map<const DistanceTable*, std::uint32_t> numbers{{nullptr, 0}};
    std::vector<std::shared_ptr<const DistanceTable>> tables{nullptr};
    const auto keep_table = [&](const std::shared_ptr<const DistanceTable>& table) {
        std::uint32_t number = numbers.try_emplace(table.get(), numbers.size()).first->second;
        archive(number);
        if (number == tables.size()) {
            // Writing leaves it as it is.
            const auto kept =
                archive.reads() ? std::make_shared<DistanceTable>() : std::const_pointer_cast<DistanceTable>(table);
            archive(*kept);
            archive.expect(is_time(kept->made));
            tables.push_back(kept);
            if (archive.reads() && kept->is_shared) {
                shared_tables_.push_back(kept);
            }
        }
        return archive.expect(number < tables.size()) ? tables[number] : nullptr;
    };
    for (Member& member : members_) {
        member.table = keep_table(member.table);
    }
    for (auto& [key, destination] : destinations_) {
        destination.shared = keep_table(destination.shared.lock());
    }
}

// Those that are over hold no one up.
void Crowd::serialize_passages(Archive& archive) {
    std::vector<Cell> cells;
    for (Cell cell = 0; cell < grid_.cell_count() && !archive.reads(); ++cell) {
        if (const Passage& passage = passages_[cell];
            std::max({passage.left.end, passage.crossed[0], passage.crossed[1]}) > now_) {
            cells.push_back(cell);
        }
    }
    archive(cells);
    for (const Cell cell : cells) {
        if (archive.expect(cell >= 0 && cell < grid_.cell_count())) {
            archive(passages_[cell].left, passages_[cell].crossed);
            archive.expect(is_sound_move(passages_[cell].left) &&
                           std::ranges::all_of(passages_[cell].crossed, is_time));
        }
    }
}

void Crowd::serialize(Archive& archive) {
    archive(now_, members_, free_members_, active_, total_rate_, beats_, stepper_.random, turns_work_);
    archive(presence_counts_, revision_, opened_revision_);
    archive.in_place(presence_, obstacles_, obstacle_presence_);
    busy_until_.resize(members_.size());
    for (int walker = 0; walker < std::ssize(members_); ++walker) {
        if (!has(walker)) {
            continue;
        }
        Stepper::Walker own = archive.reads() ? Stepper::Walker() : stepper_[walker];
        archive(own.cell, own.size, own.advice, own.heading);
        if (archive.reads() && archive.expect(is_sound(members_[walker], own))) {
            grid_.prepare(own.size);
            stepper_.place(walker, own.cell, own.size);
            stepper_[walker] = own;
            put_back(walker);
        }
    }
    serialize_tables(archive);
    serialize_passages(archive);
    archive(table_queue_, searching_for_);
    if (searching_for_ != nobody) {
        archive(search_began_, search_revision_, search_);
        if (archive.ok()) {
            grid_.prepare(search_.query().size);
        }
    }
    archive.expect(!archive.reads() || lists_are_sound());
}

} // namespace cairn::nav
