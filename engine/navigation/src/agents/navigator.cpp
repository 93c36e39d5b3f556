#include "agents/navigator.hpp"

#include <cairn/core/log.hpp>
#include <cairn/schema/archive.hpp>
#include <cairn/world/queries.hpp>

#include <ranges>

namespace cairn {
namespace {

nav::CostOverride on_lowest_floor(const SavedCost& saved) {
    constexpr float far_below = -1e4F;
    return {saved.column, saved.row, saved.cost, far_below, /*frees=*/true};
}

} // namespace

Navigator::Navigator(World& world, JobPool& jobs)
    : world_(world), jobs_(jobs), grid_parts_(store_of<NavGrid>(world)), watcher_(world.transforms.add_watcher(false)),
      grids_(world, watcher_), agents_(world, watcher_, grids_) {}

Status Navigator::rebuild_grid(Entity entity, SetCosts costs) {
    CAIRN_TRY(grids_.note_level_changes());
    const WorldGrid* old = costs == SetCosts::keep ? grids_.find(entity) : nullptr;
    Result<WorldGrid> built = make_world_grid(world_, entity, *grid_parts_.find(entity), [&](const GridShape& shape) {
        return old != nullptr            ? old->costs_on(shape)
               : costs == SetCosts::keep ? grids_.loaded_costs(entity)
                                         : nav::CostOverrides();
    });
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
    // The watcher's order depends on threads and on rewinds, and decides which agents wake first.
    std::erase_if(moved_, [&](Entity entity) { return !world_.entities.alive(entity); });
    std::ranges::sort(moved_, {}, &Entity::index);
    for (const Entity entity : moved_) {
        if (grids_.features().has_any(entity)) {
            grids_.features().update(entity);
        }
        if (agents_.contains(entity)) {
            agents_.note_moved(entity);
        }
    }
    moved_.clear();
}

Status Navigator::catch_up() {
    constexpr std::size_t max_tiles_at_once = 16;
    if (!is_shared_code()) {
        return {};
    }
    sync_transforms();
    CAIRN_TRY(grids_.note_level_changes());
    for (WorldGrid& grid : std::views::values(grids_.all())) {
        if (grid.crowd->level().stale_tiles().size() <= max_tiles_at_once) {
            std::int64_t work = std::numeric_limits<std::int64_t>::max();
            grid.crowd->rebake(work);
            agents_.take_events(grid);
        }
        grid.crowd->trim();
    }
    return {};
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
            if (const Status rebuilt = rebuild_grid(entity, SetCosts::keep); !rebuilt) {
                log::error(summarize(rebuilt.error()));
            }
        }
        grids_.find(entity)->crowd->settings() = {part.budget, part.cooperative};
    });
    return status;
}

Status Navigator::step() {
    sync_transforms();
    CAIRN_TRY(grids_.note_level_changes());
    CAIRN_TRY(sync_grids());
    // An agent that is spawned with a building must not be placed before the building is baked.
    CAIRN_TRY(agents_.has_unplaced() ? catch_up() : Status());
    CAIRN_TRY(agents_.place_pending());
    agents_.pace_groups();
    // An agent takes at most one turn in a crowd's tick, so a step of sped-up time is divided into several ticks.
    const double scale = world_.dt / world_.tick_length;
    const int ticks = std::max(static_cast<int>(std::ceil(scale - 1e-9)), 1);
    const nav::Time span = std::clamp<nav::Time>(std::llround(scale / ticks * nav::one_tick), 1, nav::one_tick);
    for (int tick = 0; tick < ticks; ++tick) {
        agents_.follow_leaders();
        for (auto& [serial, grid] : grids_.all()) {
            grid.crowd->tick(span, &jobs_);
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

Result<std::shared_ptr<const SystemSnapshot>> Navigator::snapshot() {
    const AccessScope scope(world_, Access::any);
    CAIRN_TRY(grids_.note_level_changes());
    collect_moved();
    auto taken = std::make_shared<NavigationSnapshot>();
    taken->grids = grids_.snapshot();
    taken->agents = agents_.snapshot();
    taken->moved = moved_;
    return taken;
}

void Navigator::rewind(const NavigationSnapshot& target) {
    is_rewinding_ = false;
    agents_.begin_rewind();
    grids_.rewind(target.grids);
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
    // The game may have moved any obstacle or link between the last step and the save.
    moved_ = owners_of(store_of<NavObstacle>(world_));
    moved_.append_range(owners_of(store_of<NavLink>(world_)));
    const auto read_each = [&]<class Item>(std::string_view key, SavedByEntity<Item> all, const PartStore& owners,
                                           auto load) {
        return read(key, [&](Archive& archive) {
            archive(all);
            for (const auto& [entity, item] : std::views::zip(all.entities, all.items)) {
                const bool is_patched_away = !saved.is_same_build && !entity.is_local() &&
                                             !(world_.entities.exists(entity) && owners.has(entity));
                archive.expect(archive.ok() && (is_patched_away || load(entity, item)));
            }
        });
    };
    const auto load_costs = [&](Entity entity, const auto& costs) { return grids_.load_costs(entity, costs); };
    const auto load_old_costs = [&](Entity entity, const std::vector<SavedCost>& costs) {
        return load_costs(entity, std::vector(std::from_range, costs | std::views::transform(on_lowest_floor)));
    };
    const auto load_agent = [&](Entity entity, const auto& item) { return agents_.load(entity, item); };
    CAIRN_TRY(read_each("costs", SavedByEntity<std::vector<SavedCost>>(), store_of<NavGrid>(world_), load_old_costs));
    CAIRN_TRY(read_each("floor_costs", SavedByEntity<std::vector<nav::CostOverride>>(), store_of<NavGrid>(world_),
                        load_costs));
    CAIRN_TRY(read_each("orders", SavedByEntity<SavedOrder>(), store_of<Agent>(world_), load_agent));
    CAIRN_TRY(read_each("places", SavedByEntity<SavedPlace>(), store_of<Agent>(world_), load_agent));
    return saved.is_same_build ? read("floors", [&](Archive& archive) { read_exact_state(archive); }) : Status();
}

} // namespace cairn
