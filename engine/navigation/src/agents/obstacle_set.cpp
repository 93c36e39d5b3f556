#include "agents/obstacle_set.hpp"

#include <cairn/schema/archive.hpp>

namespace cairn {

void ObstacleSet::count(const Footprints& footprints, int change) const {
    for (const auto& [serial, cells] : footprints) {
        nav::Crowd& crowd = *grids_.at(serial).crowd;
        for (const nav::Cell cell : cells) {
            crowd.count_obstacle(cell, change);
        }
    }
}

std::vector<PartStore::Slot> ObstacleSet::started_slots() const {
    std::vector<PartStore::Slot> slots;
    obstacles_.for_each_difference({}, [&](std::size_t slot) { slots.push_back(static_cast<PartStore::Slot>(slot)); });
    return slots;
}

void ObstacleSet::update(Entity entity) {
    const PartStore::Slot slot = parts_.slot_of(entity);
    const NavObstacle& part = parts_.at(slot);
    const Affine box =
        compose(world_.transforms.world(entity), to_affine({.position = part.center, .scale = part.size / 2.0}));
    world_.transforms.watch(watcher_, entity);
    Footprints footprints;
    for (const auto& [serial, grid] : grids_) {
        footprints.emplace(serial, grid.cells_under(box));
    }
    if (obstacles_[slot] && *obstacles_[slot] == footprints) {
        return;
    }
    count(footprints, 1);
    if (const auto old = std::exchange(obstacles_.edit(slot), std::make_shared<Footprints>(std::move(footprints)))) {
        count(*old, -1);
    }
}

void ObstacleSet::update_all() {
    for (const PartStore::Slot slot : started_slots()) {
        update(parts_.owner(slot));
    }
}

void ObstacleSet::remove(Entity entity) {
    if (contains(entity)) {
        count(*std::exchange(obstacles_.edit(parts_.slot_of(entity)), nullptr), -1);
    }
}

void ObstacleSet::forget_grid(const WorldGrid& grid) {
    for (const PartStore::Slot slot : started_slots()) {
        Footprints footprints = *obstacles_[slot];
        footprints.erase(grid.serial);
        obstacles_.edit(slot) = std::make_shared<Footprints>(std::move(footprints));
    }
}

void ObstacleSet::rewind(const Snapshot& target) {
    obstacles_.for_each_difference(target.obstacles, [&](std::size_t slot) {
        if (target.obstacles[slot]) {
            world_.transforms.watch(watcher_, target.layout->owners[slot]);
        }
    });
    obstacles_ = target.obstacles;
}

void ObstacleSet::Snapshot::write_cells(Archive& archive, std::uint64_t grid) const {
    for (const PartStore::Slot slot : layout->order) {
        const bool has_cells = obstacles[slot] && obstacles[slot]->contains(grid);
        archive(has_cells ? obstacles[slot]->at(grid) : std::vector<nav::Cell>());
    }
}

void ObstacleSet::read_cells(Archive& archive, const WorldGrid& grid) {
    const auto is_cell = [&](nav::Cell cell) { return cell >= 0 && cell < grid.grid().cell_count(); };
    parts_.each_slot([&](PartStore::Slot slot) {
        std::vector<nav::Cell> cells;
        archive(cells);
        if (archive.expect(std::ranges::all_of(cells, is_cell)) && obstacles_[slot]) {
            Footprints footprints = *obstacles_[slot];
            footprints[grid.serial] = std::move(cells);
            obstacles_.edit(slot) = std::make_shared<Footprints>(std::move(footprints));
        }
    });
}

} // namespace cairn
