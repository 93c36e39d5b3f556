#include "agents/world_grid.hpp"

#include "bake/baked_tiles.hpp"
#include "bake/flat_tiles.hpp"

#include <cairn/terrain/terrain.hpp>
#include <cairn/world/warnings.hpp>

namespace cairn {
namespace {

using nav::GridSettings;

/// In metres: the least that is baked if no size is given, and the height of an agent if nothing is baked.
constexpr double least_bake_side = 64;
constexpr double default_headroom = 2;
constexpr double any_height = 1e6;

/// How far the static bodies and the terrain reach from a point, along X and Z.
Vec2 reach_of_level(World& world, const Vec3& middle) {
    Vec2 reach(0);
    const auto add = [&](const WorldBox& box) {
        const Vec3 farthest = glm::abs(box.centre - middle) + box.half_size;
        reach = glm::max(reach, Vec2(farthest.x, farthest.z));
    };
    if (const std::optional bodies = static_bounds(world)) {
        add(*bodies);
    }
    std::ignore = each_terrain(world, [&](Entity /*entity*/, const Terrain& terrain, const TerrainSurface& surface) {
        if (terrain.collide) {
            add(surface.box_of(surface.height_field->root()));
        }
        return Status();
    });
    return reach;
}

Result<glm::ivec2> baked_sides(World& world, const NavGrid& part, const Vec3& middle) {
    const std::optional<Vec3>& size = part.bake->size;
    const Vec2 sides =
        glm::max(glm::round((size ? Vec2(size->x, size->z) : Vec2(least_bake_side)) / part.cell_size), 1.0);
    if (std::max(sides.x, sides.y) > GridSettings::max_side) {
        return fail("a grid is at most {} cells a side, and bake.size over cell_size is {} by {}",
                    GridSettings::max_side, sides.x, sides.y);
    }
    if (size) {
        return glm::ivec2(sides);
    }
    // It grows by as many cells on either side, so that the cells lie where they would without the growth.
    const Vec2 growth = glm::ceil(reach_of_level(world, middle) / part.cell_size - sides / 2.0 - 1e-3);
    const Vec2 most = glm::floor((Vec2(GridSettings::max_side) - sides) / 2.0);
    if (growth.x > most.x || growth.y > most.y) {
        warn_once(world, fmt("the level is wider than a NavGrid can be, so the grid has only the middle {} m: raise "
                             "its cell_size, or move it and give it a bake.size",
                             GridSettings::max_side * part.cell_size));
    }
    return glm::ivec2(sides + 2.0 * glm::clamp(growth, Vec2(0), most));
}

Status read_kinds(const NavGrid& part, GridShape& shape) {
    if (part.kinds.size() >= nav::AgentClass::max_kinds) {
        return fail("a grid has at most {} kinds, and this has {}", nav::AgentClass::max_kinds - 1, part.kinds.size());
    }
    for (const auto& [name, costs] : part.kinds) {
        const auto wrong = std::ranges::find_if(costs, [](int cost) { return cost < 0 || cost > nav::max_cell_cost; });
        if (wrong != costs.end()) {
            return fail("the kind '{}' has a cost of {}, and a cost is from 0 to {}", name, *wrong, nav::max_cell_cost);
        }
        shape.kinds.push_back(name);
        shape.settings.kinds.emplace_back(costs.begin(), costs.end());
    }
    return {};
}

} // namespace

void WorldGrid::reset(World& world, std::shared_ptr<const GridShape> new_shape) {
    crowd.reset();
    source.reset();
    shape = std::move(new_shape);
    if (shape->bake) {
        source = std::make_unique<BakedTiles>(world, *shape);
    } else {
        source = std::make_unique<FlatTiles>(*shape);
    }
    crowd = std::make_unique<nav::Crowd>(shape->settings, *source);
}

Result<WorldGrid> make_world_grid(World& world, Entity entity, const NavGrid& part,
                                  const std::function<nav::CostOverrides(const GridShape&)>& costs_for) {
    WorldGrid world_grid;
    GridShape shape{.cell_size = part.cell_size};
    const Vec3 middle = world.transforms.world_position(entity);
    CAIRN_TRY(read_kinds(part, shape));
    if (part.bake) {
        CAIRN_TRY(sync_bodies(world));
        const double half = part.bake->size ? part.bake->size->y / 2 : any_height;
        shape.bake = {
            middle.y - half,        middle.y + half,      std::cos(glm::radians(part.bake->max_slope_degrees)) - 1e-6,
            part.bake->step_height, part.bake->clearance, part.bake->wading_depth};
    }
    glm::ivec2 sides(0);
    if (!part.map.is_nil()) {
        Result<nav::Map> map = read_map(world.assets, part.map, world_grid.map_watch);
        CAIRN_TRY(map);
        sides = {map->width, map->height};
        shape.map = std::move(map->costs);
    } else if (part.bake) {
        const Result<glm::ivec2> baked = baked_sides(world, part, middle);
        CAIRN_TRY(baked);
        sides = *baked;
    } else {
        return fail("needs a `map`, or `bake = {{}}` to find the ground from static bodies and terrain");
    }
    shape.origin = middle - Vec3(sides.x - 1, 0, sides.y - 1) * part.cell_size / 2.0;
    shape.settings.width = sides.x;
    shape.settings.height = sides.y;
    shape.settings.diagonals = part.diagonals;
    shape.settings.is_flat = !part.bake;
    shape.settings.headroom = (part.bake ? part.bake->clearance : default_headroom) / part.cell_size;

    world_grid.reset(world, std::make_shared<const GridShape>(std::move(shape)));
    nav::Level& level = world_grid.crowd->level();
    level.set_costs(costs_for(*world_grid.shape));
    if (level.is_whole()) {
        level.load(level.grid().columns());
        std::int64_t work = 0;
        for (int tile = 0; tile < level.grid().tile_count(); ++tile) {
            level.find_passages(level.grid().columns_of(tile), work);
        }
    }
    return world_grid;
}

bool watch_map(World& world, const NavGrid& part, WorldGrid& world_grid) {
    if (part.map.is_nil()) {
        return true;
    }
    // If the map cannot be read, for example because it is an image generated in another run, the saved grid is used.
    const Result<nav::Map> map = read_map(world.assets, part.map, world_grid.map_watch);
    return !map || (map->width == world_grid.shape->settings.width && map->costs == world_grid.shape->map);
}

Vec3 WorldGrid::point_of(const nav::Place& place, int size) const {
    const Vec2 centre = nav::point_of(grid(), place) + (size - 1) / 2.0;
    return shape->to_world({centre.x, grid().height_at(place.cell, size, place.offset), centre.y});
}

nav::CostOverrides WorldGrid::costs_on(const GridShape& other) const {
    nav::CostOverrides costs;
    for (const nav::CostOverride& old : crowd->level().costs().list()) {
        const Vec3 place = other.to_grid(shape->to_world({old.column, old.height, old.row}));
        const nav::Column column = nav::column_at({place.x, place.z});
        costs.set({column.x, column.y, old.cost, static_cast<float>(place.y), old.frees});
    }
    return costs;
}

int WorldGrid::size_for(double radius) const {
    int size = 1;
    while (size < nav::AgentClass::max_size && radius > max_radius(size)) {
        ++size;
    }
    return size;
}

Result<nav::AgentClass> WorldGrid::class_for(double radius, const std::optional<std::string>& kind) const {
    const int size = size_for(radius);
    if (radius > max_radius(size)) {
        return fail("a radius of {} m is too large for cells of {} m: the most is {:.3g} m", radius, cell_size(),
                    max_radius(size));
    }
    const auto found = kind ? std::ranges::find(shape->kinds, *kind) : shape->kinds.end();
    if (kind && found == shape->kinds.end()) {
        return fail("the grid has no kind '{}': add it to the NavGrid's `kinds`", *kind);
    }
    return nav::AgentClass{static_cast<std::uint8_t>(size),
                           static_cast<std::uint8_t>(kind ? found - shape->kinds.begin() + 1 : 0)};
}

} // namespace cairn
