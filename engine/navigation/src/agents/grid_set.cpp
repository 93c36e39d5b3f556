#include "agents/grid_set.hpp"

#include <cairn/schema/archive.hpp>
#include <cairn/world/queries.hpp>

namespace cairn {

Entity GridSet::entity_for(const Agent& part) const {
    if (part.grid) {
        return world_.entities.alive(part.grid) && parts_.has(part.grid) ? part.grid : Entity();
    }
    const auto oldest =
        std::ranges::find_if(parts_.order(Side::shared), [](PartStore::Slot slot) { return slot != PartStore::no_slot; });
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
    Result<WorldGrid> built = make_world_grid(world_, entity, *parts_.find(entity));
    CAIRN_TRY(built);
    WorldGrid& added = add(entity, std::move(*built));
    // There are overrides at this point only after loading a save whose own copy of the grid could not be used.
    for (const auto& [coordinates, cost] : cost_overrides_[world_.entities.serial(entity)]) {
        if (const auto [column, row] = coordinates; added.grid().contains(column, row)) {
            added.crowd->set_cost(added.grid().cell(column, row), cost);
        }
    }
    return &added;
}

WorldGrid& GridSet::add(Entity entity, WorldGrid grid) {
    WorldGrid& added = grids_[world_.entities.serial(entity)] = std::move(grid);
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
    cost_overrides_[world_.entities.serial(entity)][{grid.x_of(cell), grid.y_of(cell)}] = cost;
    return {};
}

void GridSet::serialize_costs(Archive& archive) {
    struct SavedCost {
        std::int32_t column;
        std::int32_t row;
        std::int32_t cost;
    };

    std::vector<Entity> entities = owners_of(parts_);
    archive(entities);
    for (const Entity entity : entities) {
        if (!archive.expect(world_.entities.exists(entity) && parts_.has(entity))) {
            return;
        }
        auto& overrides = cost_overrides_[world_.entities.serial(entity)];
        std::vector<SavedCost> costs;
        for (const auto& [coordinates, cost] : overrides) {
            costs.emplace_back(coordinates.first, coordinates.second, cost);
        }
        archive(costs);
        for (const auto [column, row, cost] : costs) {
            overrides[{column, row}] = std::clamp(cost, 0, nav::Grid::max_cost);
        }
    }
}

void GridSet::serialize_grids(Archive& archive) {
    bool is_usable = true;
    parts_.each([&](Entity entity, const NavGrid& part) {
        bool is_built = find(entity) != nullptr;
        archive(is_built);
        if (is_built) {
            WorldGrid& grid = grids_[world_.entities.serial(entity)];
            archive(grid);
            is_usable = is_usable && archive.ok() && (!archive.is_reading() || watch_map(world_, part, grid));
        }
    });
    if (!is_usable) {
        grids_.clear();
    }
}

} // namespace cairn
