#include "agents/obstacle_set.hpp"

#include <cairn/schema/archive.hpp>

namespace cairn {

void ObstacleSet::Footprint::count(int change) const {
    for (const nav::Cell cell : cells) {
        grid->crowd->count_obstacle(cell, change);
    }
}

void ObstacleSet::update(Entity entity) {
    const NavObstacle& part = *parts_.find(entity);
    const Affine box =
        compose(world_.transforms.world(entity), to_affine({.position = part.center, .scale = part.size / 2.0}));
    world_.transforms.watch(watcher_, entity);
    Obstacle& obstacle = obstacles_[world_.entities.serial(entity)];
    const Obstacle old = std::exchange(obstacle, {entity});
    for (auto& [serial, grid] : grids_) {
        obstacle.footprints.emplace_back(&grid, grid.cells_under(box)).count(1);
    }
    for (const Footprint& footprint : old.footprints) {
        footprint.count(-1);
    }
}

void ObstacleSet::update_all() {
    for (const auto& [serial, obstacle] : obstacles_) {
        update(obstacle.entity);
    }
}

void ObstacleSet::remove(Entity entity) {
    if (const auto removed = obstacles_.extract(world_.entities.serial(entity))) {
        for (const Footprint& footprint : removed.mapped().footprints) {
            footprint.count(-1);
        }
    }
}

void ObstacleSet::forget_grid(const WorldGrid& grid) {
    for (auto& [serial, obstacle] : obstacles_) {
        std::erase_if(obstacle.footprints, [&](const Footprint& footprint) { return footprint.grid == &grid; });
    }
}

void ObstacleSet::serialize_cells(Archive& archive, WorldGrid& grid) {
    const auto is_cell = [&](nav::Cell cell) { return cell >= 0 && cell < grid.grid().cell_count(); };
    for (auto& [serial, obstacle] : obstacles_) {
        if (archive.is_reading()) {
            obstacle.footprints.push_back({.grid = &grid});
        }
        std::vector<nav::Cell>& cells = std::ranges::find(obstacle.footprints, &grid, &Footprint::grid)->cells;
        archive(cells);
        if (!archive.expect(std::ranges::all_of(cells, is_cell))) {
            cells.clear();
        }
    }
}

} // namespace cairn
