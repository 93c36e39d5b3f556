// Writes a crowd's snapshot into a save, and checks one that was read. Only the same build reads this layout.
#include "crowd/crowd_snapshot.hpp"

#include <cairn/schema/archive.hpp>

#include <ranges>
#include <unordered_map>

namespace cairn::nav {
namespace {

/// Writes each reference to a field as a number, with zero for null. The field follows the first use of its number.
class FieldReferences {
public:
    explicit FieldReferences(Archive& archive) : archive_(archive) {}

    void serialize(std::shared_ptr<const DistanceField>& field) {
        std::uint32_t number = numbers_.try_emplace(field.get(), numbers_.size()).first->second;
        archive_(number);
        if (number == fields_.size()) {
            fields_.push_back(archive_.is_reading() ? std::make_shared<DistanceField>() : field);
            archive_(*fields_.back());
            archive_.expect(is_valid_time(fields_.back()->created));
        }
        if (archive_.is_reading() && archive_.expect(number < fields_.size())) {
            field = fields_[number];
        }
    }

private:
    Archive& archive_;
    std::unordered_map<const DistanceField*, std::uint32_t> numbers_{{nullptr, 0}};
    std::vector<std::shared_ptr<const DistanceField>> fields_{nullptr};
};

void serialize_agents(Archive& archive, AgentPool::Snapshot& pool, FieldReferences& fields) {
    archive(pool.free_indices, pool.active, pool.total_speed);
    const std::size_t count = archive.length(pool.index_limit);
    for (std::size_t agent = 0; agent < count && archive.ok(); ++agent) {
        AgentPool::Saved saved = pool[agent];
        archive(saved.state);
        if (saved.state.exists) {
            archive(saved.placed.cell, saved.placed.size, saved.placed.preferred_step, saved.placed.heading);
            fields.serialize(saved.state.field);
        }
        if (archive.is_reading()) {
            pool.agents.edit(pool.index_limit++) = std::make_shared<const AgentPool::Saved>(std::move(saved));
        }
    }
}

void serialize_history(Archive& archive, MoveScheduler::Snapshot& history) {
    if (archive.is_reading()) {
        archive(history);
        return;
    }
    // So that equal crowds give equal bytes.
    MoveScheduler::Snapshot sorted = history;
    std::ranges::sort(sorted, {}, [](const auto& entry) { return entry.first; });
    archive(sorted);
}

void serialize_occupancy(Archive& archive, CellSnapshot<OccupancyMap::CellState>& occupancy, int cell_count) {
    std::vector<OccupancyMap::CellState> cells(cell_count);
    for (Cell cell = 0; cell < cell_count; ++cell) {
        cells[cell] = occupancy[cell];
    }
    archive.in_place(cells);
    if (archive.is_reading()) {
        occupancy.read_all(cell_count, [&](Cell cell) { return cells[cell]; });
    }
}

void serialize_planner(Archive& archive, FieldPlanner::Snapshot& planner, FieldReferences& fields) {
    archive(planner.revision, planner.wall_removal_revision, planner.queue, planner.search_agent);
    if (planner.search_agent != no_agent) {
        archive(planner.search_start_time, planner.search_revision, planner.search);
    }
    const std::size_t count = archive.length(planner.group_fields.size());
    for (std::size_t index = 0; index < count && archive.ok(); ++index) {
        auto& [key, field] = archive.is_reading() ? planner.group_fields.emplace_back() : planner.group_fields[index];
        archive(std::get<0>(key), std::get<1>(key), std::get<2>(key));
        fields.serialize(field);
    }
}

bool has_valid_lists(const AgentPool::Snapshot& pool) {
    const auto indices_where = [&](auto test) {
        return std::vector(std::from_range, std::views::iota(0, pool.index_limit) | std::views::filter(test));
    };
    const auto sorted = [](std::vector<int> indices) {
        std::ranges::sort(indices);
        return indices;
    };
    return sorted(pool.free_indices) == indices_where([&](int agent) { return !pool[agent].state.exists; }) &&
           sorted(pool.active) == indices_where([&](int agent) { return pool[agent].state.is_active; });
}

bool has_valid_agents(const AgentPool::Snapshot& pool, const Grid& grid) {
    std::vector<std::uint8_t> is_occupied(grid.cell_count());
    const auto was_occupied = [&](Cell cell) { return std::exchange(is_occupied[cell], 1) != 0; };
    for (int agent = 0; agent < pool.index_limit; ++agent) {
        const auto& [state, placed] = pool[agent];
        if (state.exists && (!state.is_valid(grid, placed.cell, placed.size) ||
                             grid.any_covered(placed.cell, placed.size, was_occupied) ||
                             std::max(placed.preferred_step, placed.heading) > Pibt::no_step)) {
            return false;
        }
    }
    return has_valid_lists(pool) && std::abs(pool.total_speed) < 1e9;
}

bool has_valid_planner(const FieldPlanner::Snapshot& planner, int index_limit, const Grid& grid) {
    const auto is_index = [&](int agent) { return agent >= 0 && agent < index_limit; };
    return std::ranges::all_of(planner.queue, is_index) &&
           (planner.search_agent == no_agent ||
            (is_index(planner.search_agent) && is_valid_time(planner.search_start_time) &&
             planner.search.is_valid(grid)));
}

} // namespace

void CrowdSnapshot::serialize(Archive& archive, int cell_count) {
    FieldReferences references(archive);
    archive(now, random, expected_turn_work, timesteps);
    serialize_history(archive, history);
    serialize_agents(archive, agents, references);
    serialize_occupancy(archive, occupancy, cell_count);
    serialize_planner(archive, fields, references);
}

bool CrowdSnapshot::is_valid(const Grid& grid) const {
    const auto is_valid_history = [&](const std::pair<Cell, MoveScheduler::CellHistory>& entry) {
        const auto& [cell, last] = entry;
        return cell >= 0 && cell < grid.cell_count() && last.last_exit.is_valid() &&
               std::ranges::all_of(last.diagonal_ends, is_valid_time);
    };
    return is_valid_time(now) && is_valid_time(expected_turn_work) && std::abs(timesteps) < 1e15 &&
           std::ranges::all_of(history, is_valid_history) && has_valid_agents(agents, grid) &&
           has_valid_planner(fields, agents.index_limit, grid);
}

} // namespace cairn::nav
