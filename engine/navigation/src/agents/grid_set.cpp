#include "agents/grid_set.hpp"

#include "bake/floor_finder.hpp"

#include <ranges>

#include <cairn/terrain/busy.hpp>

namespace cairn {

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
    CAIRN_TRY(note_level_changes());
    const BusyScope busy(world_);
    Result<WorldGrid> built = make_world_grid(world_, entity, *parts_.find(entity),
                                              [&](const GridShape& /*shape*/) { return loaded_costs(entity); });
    CAIRN_TRY(built);
    return &add(entity, std::move(*built));
}

WorldGrid& GridSet::add(Entity entity, WorldGrid grid) {
    const std::uint64_t serial = grid.serial = world_.entities.serial(entity);
    WorldGrid& added = grids_.emplace(serial, std::move(grid)).first->second;
    loaded_costs_.erase(serial);
    features_.update_all();
    watch_level();
    return added;
}

void GridSet::remove(Entity entity) {
    grids_.erase(world_.entities.serial(entity));
    loaded_costs_.erase(world_.entities.serial(entity));
}

bool GridSet::has_baked_grid() const {
    return std::ranges::any_of(std::views::values(grids_),
                               [](const WorldGrid& grid) { return grid.shape->bake.has_value(); });
}

void GridSet::watch_level() {
    if (has_baked_grid()) {
        terrains_.collect(world_, [](const WorldBox& /*box*/) {});
        waters_.collect(world_, [](const WorldBox& /*box*/) {});
        on_static_change(world_, [this](const WorldBox& box) { mark_stale(box); });
    }
}

void GridSet::mark_stale(const WorldBox& box) {
    for (WorldGrid& grid : std::views::values(grids_)) {
        const std::optional<BakeLimits>& bake = grid.shape->bake;
        const Vec3 low = box.centre - box.half_size;
        const Vec3 high = box.centre + box.half_size;
        if (bake && !world_.loading && high.y >= bake->bottom && low.y <= bake->top + bake->clearance) {
            const auto column_of = [&](const Vec3& point) {
                return nav::column_at({grid.shape->to_grid(point).x, grid.shape->to_grid(point).z});
            };
            grid.crowd->level().mark_stale(GridRect{column_of(low), column_of(high)}.grown(FloorFinder::margin - 1));
        }
    }
}

Status GridSet::note_level_changes() {
    if (!has_baked_grid()) {
        return {};
    }
    terrains_.collect(world_, [this](const WorldBox& box) { mark_stale(box); });
    waters_.collect(world_, [this](const WorldBox& box) { mark_stale(box); });
    return sync_bodies(world_);
}

GridSet::Snapshot GridSet::snapshot() {
    Snapshot taken;
    parts_.each([&](Entity entity, const NavGrid& /*part*/) {
        Saved& saved = taken.emplace_back(entity, world_.entities.serial(entity));
        if (WorldGrid* grid = find(entity)) {
            saved.built = snapshot_grid(*grid);
        }
        saved.costs = saved.built ? saved.built->crowd.level.costs : loaded_costs_[saved.serial];
    });
    return taken;
}

void GridSet::rewind(const Snapshot& target) {
    std::erase_if(grids_, [&](const auto& entry) {
        const auto found = std::ranges::find(target, entry.first, &Saved::serial);
        return found == target.end() || !found->built;
    });
    loaded_costs_.clear();
    for (const Saved& saved : target) {
        if (saved.built) {
            WorldGrid& grid = grids_[saved.serial];
            grid.serial = saved.serial;
            rewind_grid(world_, *parts_.find(saved.entity), grid, *saved.built);
        } else {
            loaded_costs_[saved.serial] = saved.costs;
        }
    }
    watch_level();
}

bool GridSet::load_costs(Entity entity, std::span<const nav::CostOverride> costs) {
    if (!world_.entities.exists(entity) || !parts_.has(entity)) {
        return false;
    }
    for (const nav::CostOverride& cost : costs) {
        loaded_costs(entity).set(cost);
    }
    return true;
}

void GridSet::read_grids(Archive& archive) {
    bool is_usable = true;
    parts_.each([&](Entity entity, const NavGrid& part) {
        bool is_built = false;
        archive(is_built);
        if (is_built) {
            const std::uint64_t serial = world_.entities.serial(entity);
            WorldGrid& grid = grids_[serial];
            grid.serial = serial;
            is_usable = read_grid(archive, world_, part, loaded_costs_[serial], grid) && is_usable;
        }
    });
    if (!is_usable) {
        grids_.clear();
    }
    features_.remove_orphans();
    watch_level();
}

} // namespace cairn
