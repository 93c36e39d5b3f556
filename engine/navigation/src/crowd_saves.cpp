// What cannot be worked out again is kept as it is. Tolls, bookings, claims and counts are sums over the members.
#include "archive.hpp"
#include "crowd.hpp"

#include <algorithm>
#include <unordered_map>

namespace cairn::nav {

void Crowd::Move::keep(Archive& archive) {
    archive(from, step, start, end);
}

void Crowd::Member::keep(Archive& archive) {
    archive(present, active);
    if (!present) {
        return;
    }
    archive(moves, next_turn, free_at, on_errand, claimed, standing, held_up, wants_table);
    archive(traits.pace, traits.priority, traits.team, traits.holds_ground);
    archive(spot, target, since, way_start, way, closest, closest_cell, stalls, followed);
    archive(intent.start, intent.begins, intent.pace, intent.size, intent.heading, intent.length, intent.steps);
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
void Crowd::keep_tables(Archive& archive) {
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
void Crowd::keep_passages(Archive& archive) {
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
        }
    }
}

void Crowd::keep(Archive& archive) {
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
        const bool is_sized = own.size >= 1 && own.size <= Grid::largest_walker;
        if (archive.reads() && archive.expect(is_sized && grid_.contains(grid_.x_of(own.cell), grid_.y_of(own.cell)))) {
            grid_.prepare(own.size);
            stepper_.place(walker, own.cell, own.size);
            stepper_[walker] = own;
            put_back(walker);
        }
    }
    keep_tables(archive);
    keep_passages(archive);
    archive(table_queue_, searching_for_);
    if (searching_for_ != nobody) {
        archive(search_began_, search_revision_, search_);
        if (archive.expect(search_.query().size >= 1 && search_.query().size <= Grid::largest_walker)) {
            grid_.prepare(search_.query().size);
        }
    }
}

} // namespace cairn::nav
