#include "agents/world_grid.hpp"

#include "agents/bake.hpp"

#include <cairn/core/hash.hpp>

namespace cairn {
namespace {

using nav::Cell;
using nav::Grid;

std::uint64_t hash_map(const nav::Map& map) {
    return hash_bytes({reinterpret_cast<const char*>(map.costs.data()), map.costs.size()}) + map.width;
}

Result<nav::Map> make_open_map(const NavGrid& part) {
    if (!part.bake) {
        return fail("needs a `map`, or `bake = {{}}` to find the ground from static bodies and terrain");
    }
    const Vec2 sides = glm::max(glm::round(Vec2(part.bake->size.x, part.bake->size.z) / part.cell_size), 1.0);
    if (std::max(sides.x, sides.y) > Grid::max_side) {
        return fail("a grid is at most {} cells a side, and bake.size over cell_size is {} by {}", Grid::max_side,
                    sides.x, sides.y);
    }
    const glm::ivec2 cells(sides);
    return nav::Map{cells.x, cells.y, std::vector<std::uint8_t>(cells.x * cells.y, 1)};
}

} // namespace

Result<WorldGrid> make_world_grid(World& world, Entity entity, const NavGrid& part) {
    WorldGrid world_grid{.cell_size = part.cell_size};
    Result<nav::Map> map =
        part.map.is_nil() ? make_open_map(part) : read_map(world.assets, part.map, world_grid.map_watch);
    CAIRN_TRY(map);
    world_grid.map_hash = hash_map(*map);
    world_grid.origin =
        world.transforms.world_position(entity) - Vec3(map->width - 1, 0, map->height - 1) * part.cell_size / 2.0;
    const Result<BakedGround> baked =
        part.bake ? bake_map(world, world_grid.origin, world_grid.cell_size, *part.bake, *map) : BakedGround();
    CAIRN_TRY(baked);
    world_grid.crowd =
        std::make_unique<nav::Crowd>(Grid(map->width, map->height, map->costs, part.diagonals, baked->ledges));
    if (part.bake) {
        world_grid.headroom = part.bake->clearance;
        world_grid.heights.resize(world_grid.grid().cell_count());
        for (int row = 0; row < map->height; ++row) {
            std::copy_n(&baked->heights[row * map->width], map->width,
                        &world_grid.heights[world_grid.grid().cell(0, row)]);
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
    return !map || hash_map(*map) == world_grid.map_hash;
}

glm::ivec2 WorldGrid::locate(const Vec3& point, int size) const {
    constexpr double margin = 2 * Grid::max_agent_size;
    const Vec2 exact = Vec2(point.x - origin.x, point.z - origin.z) / cell_size - (size - 1) / 2.0;
    // With the arguments in this order, NaN is off the grid too.
    const auto within = [](double coordinate, int side) {
        return std::min(side + margin, std::max(-margin, std::floor(coordinate + 0.5)));
    };
    return {within(exact.x, grid().width()), within(exact.y, grid().height())};
}

Cell WorldGrid::cell_at(const Vec3& point) const {
    const glm::ivec2 coordinates = locate(point);
    return grid().contains(coordinates.x, coordinates.y) ? grid().cell(coordinates.x, coordinates.y) : nav::no_cell;
}

Cell WorldGrid::walkable_cell_near(const Vec3& point, int size, int reach) const {
    const glm::ivec2 coordinates = locate(point, size);
    return grid().nearest_walkable(coordinates.x, coordinates.y, size, reach + size / 2);
}

Result<int> WorldGrid::size_for(double radius) const {
    for (int size = 1; size <= Grid::max_agent_size; ++size) {
        if (radius <= max_radius(size)) {
            return size;
        }
    }
    return fail("a radius of {} m is too large for cells of {} m: the most is {:.3g} m", radius, cell_size,
                max_radius(Grid::max_agent_size));
}

std::vector<Cell> WorldGrid::cells_under(const Affine& box) const {
    const auto extent_along = [&](const Vec3& axis) {
        return std::abs(glm::dot(box[0], axis)) + std::abs(glm::dot(box[1], axis)) + std::abs(glm::dot(box[2], axis));
    };
    // Slightly under half, so that a box that only touches a cell's edge leaves the cell free.
    const double half_cell = cell_size * 0.499;
    const Vec3 reach(extent_along({1, 0, 0}), extent_along({0, 1, 0}), extent_along({0, 0, 1}));
    const glm::ivec2 first = glm::max(locate(box[3] - reach), 0);
    const glm::ivec2 last = glm::min(locate(box[3] + reach), glm::ivec2(grid().width(), grid().height()) - 1);
    // A separating axis test, seen from above.
    const auto perpendicular = [](const Vec3& edge) { return Vec3(edge.z, 0, -edge.x); };
    const std::array axes{Vec3(1, 0, 0), Vec3(0, 0, 1), perpendicular(box[0]), perpendicular(box[1]),
                          perpendicular(box[2])};
    std::vector<Cell> cells;
    for (int y = first.y; y <= last.y; ++y) {
        for (int x = first.x; x <= last.x; ++x) {
            const Vec3 offset = box[3] - point_of(grid().cell(x, y));
            const auto overlaps = [&](const Vec3& axis) {
                return std::abs(glm::dot(offset, axis)) <=
                       extent_along(axis) + half_cell * (std::abs(axis.x) + std::abs(axis.z));
            };
            if (offset.y + reach.y > 0 && offset.y - reach.y < headroom && std::ranges::all_of(axes, overlaps)) {
                cells.push_back(grid().cell(x, y));
            }
        }
    }
    return cells;
}

} // namespace cairn
