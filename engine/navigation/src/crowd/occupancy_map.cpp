#include "crowd/occupancy_map.hpp"

#include <utility>

namespace cairn::nav {

OccupancyMap::OccupancyMap(const Grid& grid, AgentPool& agents)
    : grid_(grid), agents_(agents), cells_(grid.cell_count()), obstacle_cells_(grid.cell_count()),
      obstacle_counts_(grid.cell_count()), totals_{grid.cell_count()}, tracker_(grid.cell_count()) {}

void OccupancyMap::count_obstacle(Cell cell, int change) {
    obstacle_counts_[cell] += change;
    obstacle_cells_[cell] = has_obstacle(cell) ? immovable : vacant;
    update(cell);
}

void OccupancyMap::set_standing(int agent, bool standing) {
    if (std::exchange(agents_[agent].is_standing, standing) || standing) {
        grid_.for_each_covered(agents_.cell_of(agent), agents_.size_of(agent), [&](Cell cell) { update(cell); });
    }
}

void OccupancyMap::update(Cell cell) {
    tracker_.mark(cell);
    --totals_[cells_[cell]];
    cells_[cell] = obstacle_cells_[cell];
    if (const int agent = agents_.occupant(cell);
        agent != no_agent && agents_[agent].is_standing && !has_obstacle(cell)) {
        cells_[cell] = agents_.is_holding_ground(agent) ? immovable : agents_[agent].team_occupancy();
    }
    ++totals_[cells_[cell]];
}

bool OccupancyMap::is_barrier(int agent, Cell cell) const {
    return grid_.any_covered(cell, agents_.size_of(agent), [&](Cell covered) {
        return cells_[covered] != vacant && cells_[covered] != agents_[agent].team_occupancy() &&
               agents_.occupant(covered) != agent;
    });
}

bool OccupancyMap::is_step_blocked(int agent, Cell from, Direction step) const {
    const auto has_barrier = [&](Direction side) { return is_barrier(agent, grid_.neighbour(from, side)); };
    return has_barrier(step) || (is_diagonal(step) && (has_barrier(step - 4) || has_barrier((step + 1) % 4)));
}

const CellSnapshot<OccupancyMap::CellState>& OccupancyMap::snapshot() {
    return tracker_.snapshot([&](Cell cell) { return state_of(cell); });
}

void OccupancyMap::rewind(const CellSnapshot<CellState>& target) {
    const auto write = [&](Cell cell, CellState state) {
        obstacle_counts_[cell] = state.obstacle_count;
        obstacle_cells_[cell] = has_obstacle(cell) ? immovable : vacant;
        --totals_[cells_[cell]];
        cells_[cell] = static_cast<Occupancy>(state.occupancy);
        ++totals_[cells_[cell]];
    };
    tracker_.rewind(target, [&](Cell cell) { return state_of(cell); }, write);
}

} // namespace cairn::nav
