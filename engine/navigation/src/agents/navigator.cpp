#include "agents/navigator.hpp"

#include <cairn/core/log.hpp>
#include <cairn/schema/archive.hpp>
#include <cairn/world/queries.hpp>

#include <ranges>

namespace cairn {

Navigator::Navigator(World& world)
    : world_(world), grid_parts_(store_of<NavGrid>(world)), watcher_(world.transforms.add_watcher(false)),
      grids_(world, watcher_), agents_(world, watcher_, grids_) {}

Status Navigator::rebuild_grid(Entity entity) {
    Result<WorldGrid> built = make_world_grid(world_, entity, *grid_parts_.find(entity));
    CAIRN_TRY(built);
    remove_grid(entity);
    grids_.add(entity, std::move(*built));
    return {};
}

void Navigator::remove_grid(Entity entity) {
    if (const WorldGrid* grid = grids_.find(entity)) {
        agents_.detach_from(*grid);
    }
    grids_.remove(entity);
}

void Navigator::collect_moved() {
    world_.transforms.take_moved(watcher_, reported_);
    moved_.append_range(reported_);
}

void Navigator::sync_transforms() {
    collect_moved();
    for (const Entity entity : moved_) {
        if (!world_.entities.alive(entity)) {
            continue;
        }
        if (grids_.obstacles().contains(entity)) {
            grids_.obstacles().update(entity);
        }
        if (agents_.contains(entity)) {
            agents_.note_moved(entity);
        }
    }
    moved_.clear();
}

// Builds the grids that are missing or whose maps were reloaded, and passes each part's settings to its crowd.
Status Navigator::sync_grids() {
    Status status;
    grid_parts_.each([&](Entity entity, const NavGrid& part) {
        const Result<WorldGrid*> grid = grids_.find_or_build(entity);
        if (!grid) {
            status = in_part(world_, entity, "NavGrid", grid.error());
            return;
        }
        if ((*grid)->map_watch.take_change()) {
            if (const Status rebuilt = rebuild_grid(entity); !rebuilt) {
                log::error(summarize(rebuilt.error()));
            }
        }
        grids_.find(entity)->crowd->settings() = {part.budget, part.cooperative};
    });
    return status;
}

Status Navigator::step() {
    sync_transforms();
    CAIRN_TRY(sync_grids());
    CAIRN_TRY(agents_.place_pending());
    // An agent takes at most one turn in a crowd's tick, so a step of sped-up time is divided into several ticks.
    const double scale = world_.dt / world_.tick_length;
    const int ticks = std::max(static_cast<int>(std::ceil(scale - 1e-9)), 1);
    const nav::Time span = std::clamp<nav::Time>(std::llround(scale / ticks * nav::one_tick), 1, nav::one_tick);
    for (int tick = 0; tick < ticks; ++tick) {
        agents_.follow_leaders();
        for (auto& [serial, grid] : grids_.all()) {
            grid.crowd->tick(span);
            CAIRN_TRY(agents_.follow_crowd(grid, world_.dt / ticks));
        }
    }
    return {};
}

void Navigator::hash(Hasher& hasher) const {
    for (const auto& [serial, grid] : grids_.all()) {
        grid.crowd->hash(hasher);
    }
    agents_.hash(hasher);
}

std::shared_ptr<const NavigationSnapshot> Navigator::snapshot() {
    collect_moved();
    const auto taken = std::make_shared<NavigationSnapshot>();
    taken->grids = grids_.snapshot();
    taken->obstacles = grids_.obstacles().snapshot();
    taken->agents = agents_.snapshot();
    taken->moved = moved_;
    return taken;
}

void Navigator::rewind(const NavigationSnapshot& target) {
    is_rewinding_ = false;
    agents_.begin_rewind();
    grids_.rewind(target.grids);
    grids_.obstacles().rewind(target.obstacles);
    agents_.rewind(target.agents);
    // These moves were the rewind's, or have been undone by it.
    collect_moved();
    for (const Entity entity : moved_) {
        if (world_.entities.exists(entity)) {
            world_.transforms.watch(watcher_, entity);
        }
    }
    moved_ = target.moved;
}

void Navigator::prepare_load() {
    if (is_rewinding_) {
        rewind({});
    }
}

void Navigator::read_exact_state(Archive& archive) {
    grids_.read_grids(archive);
    for (auto& [serial, grid] : grids_.all()) {
        agents_.read_links(archive, grid);
        grids_.obstacles().read_cells(archive, grid);
    }
}

Status Navigator::restore(const SavedState& saved) {
    const auto read = [&](std::string_view key, auto read_from) -> Status {
        const Value* bytes = saved.state.find(key);
        if (bytes == nullptr || bytes->get_if<std::string>() == nullptr) {
            return {};
        }
        Archive archive(bytes->as<std::string>());
        read_from(archive);
        return archive.ok() ? Status() : fail("the {} of navigation are damaged", key);
    };
    agents_.reset_for_load();
    // The game may have moved any obstacle between the last step and the save.
    moved_ = owners_of(store_of<NavObstacle>(world_));
    CAIRN_TRY(read("costs", [&](Archive& archive) {
        SavedByEntity<std::vector<SavedCost>> all;
        archive(all);
        for (const auto& [entity, costs] : std::views::zip(all.entities, all.items)) {
            archive.expect(archive.ok() && grids_.load_costs(entity, costs));
        }
    }));
    CAIRN_TRY(read("orders", [&](Archive& archive) {
        SavedByEntity<SavedOrder> all;
        archive(all);
        for (const auto& [entity, order] : std::views::zip(all.entities, all.items)) {
            archive.expect(archive.ok() && agents_.load_order(entity, order));
        }
    }));
    return saved.is_same_build ? read("floors", [&](Archive& archive) { read_exact_state(archive); }) : Status();
}

} // namespace cairn
