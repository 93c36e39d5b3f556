#include "agents/grid_set.hpp"

#include <cairn/schema/archive.hpp>

namespace cairn {

void CostOverrides::set(int column, int row, int cost) {
    std::shared_ptr<std::map<int, int>>& rows = columns_.edit(column);
    if (rows.use_count() != 1) {
        rows = std::make_shared<std::map<int, int>>(rows ? *rows : std::map<int, int>());
    }
    (*rows)[row] = cost;
}

std::vector<SavedCost> CostOverrides::list() const {
    std::vector<SavedCost> costs;
    columns_.for_each_difference({}, [&](std::size_t column) {
        for (const auto [row, cost] : *columns_[column]) {
            costs.push_back({static_cast<std::int32_t>(column), row, cost});
        }
    });
    return costs;
}

Entity GridSet::entity_for(const Agent& part) const {
    if (part.grid) {
        return world_.entities.alive(part.grid) && parts_.has(part.grid) ? part.grid : Entity();
    }
    const auto oldest = std::ranges::find_if(parts_.order(Side::shared),
                                             [](PartStore::Slot slot) { return slot != PartStore::no_slot; });
    return oldest == parts_.order(Side::shared).end() ? Entity() : parts_.owner(*oldest);
}

WorldGrid* GridSet::find(Entity entity) {
    const auto found = grids_.find(world_.entities.serial(entity));
    return found == grids_.end() ? nullptr : &found->second;
}

Result<WorldGrid*> GridSet::find_or_build(Entity entity) {
    if (WorldGrid* found = find(entity)) {
        return found;
    }
    if (world_.frame_undo) {
        return fail("the grid is not baked yet, and a frame cannot bake it");
    }
    if (running_side(world_) == Side::local) {
        return fail("the grid is not baked until the next tick, and local code cannot bake it");
    }
    Result<WorldGrid> built = make_world_grid(world_, entity, *parts_.find(entity));
    CAIRN_TRY(built);
    WorldGrid& added = add(entity, std::move(*built));
    // There are overrides at this point only after loading a save whose own copy of the grid could not be used.
    for (const auto [column, row, cost] : cost_overrides_[world_.entities.serial(entity)].list()) {
        if (added.grid().contains(column, row)) {
            added.crowd->set_cost(added.grid().cell(column, row), cost);
        }
    }
    return &added;
}

WorldGrid& GridSet::add(Entity entity, WorldGrid grid) {
    const std::uint64_t serial = grid.serial = world_.entities.serial(entity);
    WorldGrid& added = grids_[serial] = std::move(grid);
    obstacles_.update_all();
    return added;
}

void GridSet::remove(Entity entity) {
    if (const WorldGrid* grid = find(entity)) {
        obstacles_.forget_grid(*grid);
    }
    grids_.erase(world_.entities.serial(entity));
    cost_overrides_.erase(world_.entities.serial(entity));
}

Status GridSet::set_cost(Entity entity, const Vec3& point, int cost) {
    const Result<WorldGrid*> found = find_or_build(entity);
    CAIRN_TRY(found);
    const nav::Grid& grid = (*found)->grid();
    const nav::Cell cell = (*found)->cell_at(point);
    if (cell == nav::no_cell) {
        return fail("{} is off the grid", describe(point));
    }
    (*found)->crowd->set_cost(cell, cost);
    cost_overrides_[world_.entities.serial(entity)].set(grid.x_of(cell), grid.y_of(cell), cost);
    return {};
}

GridSet::Snapshot GridSet::snapshot() {
    Snapshot taken;
    parts_.each([&](Entity entity, const NavGrid& /*part*/) {
        const std::uint64_t serial = world_.entities.serial(entity);
        WorldGrid* grid = find(entity);
        taken.push_back({entity, serial, cost_overrides_[serial],
                         grid != nullptr ? std::optional(snapshot_grid(*grid)) : std::nullopt});
    });
    return taken;
}

void GridSet::rewind(const Snapshot& target) {
    std::erase_if(grids_, [&](const auto& entry) {
        const auto found = std::ranges::find(target, entry.first, &Saved::serial);
        return found == target.end() || !found->built;
    });
    cost_overrides_.clear();
    for (const Saved& saved : target) {
        cost_overrides_[saved.serial] = saved.costs;
        if (saved.built) {
            WorldGrid& grid = grids_[saved.serial];
            grid.serial = saved.serial;
            rewind_grid(world_, *parts_.find(saved.entity), grid, *saved.built);
        }
    }
}

bool GridSet::load_costs(Entity entity, std::span<const SavedCost> costs) {
    if (!world_.entities.exists(entity) || !parts_.has(entity)) {
        return false;
    }
    CostOverrides& overrides = cost_overrides_[world_.entities.serial(entity)];
    for (const auto [column, row, cost] : costs) {
        if (column >= 0 && column < nav::Grid::max_side) {
            overrides.set(column, row, std::clamp(cost, 0, nav::Grid::max_cost));
        }
    }
    return true;
}

void GridSet::read_grids(Archive& archive) {
    bool is_usable = true;
    parts_.each([&](Entity entity, const NavGrid& part) {
        bool is_built = false;
        archive(is_built);
        if (is_built) {
            WorldGrid& grid = grids_[world_.entities.serial(entity)];
            grid.serial = world_.entities.serial(entity);
            is_usable = read_grid(archive, world_, part, grid) && is_usable;
        }
    });
    if (!is_usable) {
        grids_.clear();
    }
}

} // namespace cairn
