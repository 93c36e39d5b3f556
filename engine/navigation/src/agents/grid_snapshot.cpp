#include "agents/grid_snapshot.hpp"

#include <cairn/schema/archive.hpp>

namespace cairn {
namespace {

std::shared_ptr<const GridShape> shape_of(const WorldGrid& world_grid) {
    const nav::Grid& grid = world_grid.grid();
    GridShape shape{world_grid.origin,   world_grid.cell_size, world_grid.headroom, world_grid.heights,
                    world_grid.map_hash, grid.width(),         grid.height(),       grid.diagonals()};
    for (int row = 0; row < shape.height; ++row) {
        for (int column = 0; column < shape.width; ++column) {
            shape.ledges.push_back(grid.ledges(grid.cell(column, row)));
        }
    }
    return std::make_shared<const GridShape>(std::move(shape));
}

std::vector<std::uint8_t> costs_by_row(const GridSnapshot& snapshot) {
    std::vector<std::uint8_t> costs;
    costs.reserve(snapshot.shape->ledges.size());
    for (int row = 0; row < snapshot.shape->height; ++row) {
        for (int column = 0; column < snapshot.shape->width; ++column) {
            costs.push_back(snapshot.crowd.costs[row * snapshot.stride + column]);
        }
    }
    return costs;
}

void build_empty_grid(WorldGrid& grid, std::shared_ptr<const GridShape> shape, std::span<const std::uint8_t> costs) {
    grid.crowd =
        std::make_unique<nav::Crowd>(nav::Grid(shape->width, shape->height, costs, shape->diagonals, shape->ledges));
    grid.origin = shape->origin;
    grid.cell_size = shape->cell_size;
    grid.headroom = shape->headroom;
    grid.heights = shape->heights;
    grid.map_hash = shape->map_hash;
    grid.map_watch = {};
    grid.shape = std::move(shape);
}

} // namespace

void GridShape::serialize(Archive& archive) {
    archive(origin, cell_size, headroom, heights, map_hash, width, height, diagonals, ledges);
    archive.expect(std::min(width, height) > 0 && std::max(width, height) <= nav::Grid::max_side &&
                   std::ssize(ledges) == std::int64_t{width} * height && cell_size > 1e-6 && cell_size < 1e9);
}

GridSnapshot snapshot_grid(WorldGrid& grid) {
    if (!grid.shape) {
        grid.shape = shape_of(grid);
    }
    return {grid.shape,           grid.crowd->snapshot(),       grid.agent_slots,    grid.in_motion,
            grid.map_watch.now(), grid.map_watch.has_changed(), grid.grid().stride()};
}

void rewind_grid(World& world, const NavGrid& part, WorldGrid& grid, const GridSnapshot& target) {
    const bool is_new = grid.shape != target.shape;
    if (is_new) {
        build_empty_grid(grid, target.shape, costs_by_row(target));
    }
    grid.crowd->rewind(target.crowd);
    grid.agent_slots = target.agent_slots;
    grid.in_motion = target.in_motion;
    // The rewind has undone the game's edits of the map's image, but not a change to its file.
    const bool has_same_map = (!is_new && grid.map_watch.now() == target.map_revision) || watch_map(world, part, grid);
    grid.map_watch.set_changed(target.is_outdated || !has_same_map);
}

void GridSnapshot::write(Archive& archive) const {
    archive(*shape, costs_by_row(*this), in_motion, is_outdated);
    // Writing changes nothing.
    const_cast<nav::CrowdSnapshot&>(crowd).serialize(archive, shape->height * stride);
}

bool read_grid(Archive& archive, World& world, const NavGrid& part, WorldGrid& grid) {
    const auto shape = std::make_shared<GridShape>();
    std::vector<std::uint8_t> costs;
    bool is_outdated = false;
    archive(*shape, costs, grid.in_motion, is_outdated);
    if (!archive.ok() ||
        !archive.expect(costs.size() == shape->ledges.size() && std::ranges::max(costs) <= nav::Grid::max_cost)) {
        return false;
    }
    build_empty_grid(grid, shape, costs);
    archive.expect(grid.heights.empty() || std::ssize(grid.heights) == grid.grid().cell_count());
    grid.crowd->read(archive);
    if (!archive.ok() || (!watch_map(world, part, grid) && !is_outdated)) {
        return false;
    }
    grid.map_watch.set_changed(is_outdated);
    return true;
}

} // namespace cairn
