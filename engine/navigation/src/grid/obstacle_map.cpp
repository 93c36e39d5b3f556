#include "grid/obstacle_map.hpp"

#include "grid/flood.hpp"
#include "grid/link_map.hpp"

namespace cairn::nav {
namespace {

constexpr int zone_side = 4 * tile_side;

double extent_along(const Affine& box, const Vec3& axis) {
    return std::abs(glm::dot(box[0], axis)) + std::abs(glm::dot(box[1], axis)) + std::abs(glm::dot(box[2], axis));
}

} // namespace

ObstacleMap::ObstacleMap(const FloorGrid& grid, std::function<void(Cell)> on_change)
    : grid_(grid), on_change_(std::move(on_change)), counts_(grid.make_array<std::uint16_t>()),
      marks_(grid.make_array<Occupancy>()) {}

GridRect ObstacleMap::columns_under(const Affine& box) const {
    const Vec2 centre(box[3].x, box[3].z);
    const Vec2 reach(extent_along(box, {1, 0, 0}), extent_along(box, {0, 0, 1}));
    return GridRect{column_at(centre - reach), column_at(centre + reach)}.within(grid_.columns());
}

GridRect ObstacleMap::zones_under(const Affine* box) const {
    const GridRect area = box != nullptr ? columns_under(*box) : GridRect();
    return area.empty() ? GridRect() : GridRect{area.first / zone_side, area.last / zone_side};
}

// A separating axis test, seen from above.
bool ObstacleMap::touches(const Affine& box, const Vec3& middle, double half_side) const {
    constexpr double skin = 1e-4;
    const auto perpendicular = [](const Vec3& edge) { return Vec3(edge.z, 0, -edge.x); };
    const std::array axes{Vec3(1, 0, 0), Vec3(0, 0, 1), perpendicular(box[0]), perpendicular(box[1]),
                          perpendicular(box[2])};
    const double half_height = extent_along(box, {0, 1, 0});
    const Vec3 offset = box[3] - middle;
    const auto overlaps = [&](const Vec3& axis) {
        return std::abs(glm::dot(offset, axis)) <=
               extent_along(box, axis) + half_side * (std::abs(axis.x) + std::abs(axis.z));
    };
    return offset.y + half_height > skin && offset.y - half_height < grid_.settings().headroom &&
           std::ranges::all_of(axes, overlaps);
}

void ObstacleMap::count_cell(Cell cell, int change) {
    counts_[cell] += change;
    if (const Occupancy mark = counts_[cell] != 0 ? obstacle : vacant; std::exchange(marks_[cell], mark) != mark) {
        blocked_count_ += change;
        on_change_(cell);
    }
}

void ObstacleMap::count(const Affine& box, const GridRect& area, int change) {
    // Slightly under half, so that a box that only touches a cell's edge leaves the cell free.
    constexpr double half_cell = 0.499;
    grid_.for_each_cell(columns_under(box).within(area), [&](Cell cell) {
        const Vec2 centre = grid_.centre_of(cell);
        if (grid_[cell].has(TileCell::exists) && touches(box, {centre.x, grid_[cell].height, centre.y}, half_cell)) {
            count_cell(cell, change);
        }
    });
}

void ObstacleMap::count_passages(const Affine& box, std::span<const Passage> passages, int change) {
    constexpr int samples = 8;
    constexpr double half_width = 0.25;
    const GridRect around = columns_under(box).grown(Link::max_passage + 1);
    for (const auto& [column, ends, corners] : passages) {
        bool is_shut = false;
        const bool is_near = around.contains(column);
        for (std::size_t index = 1; is_near && index < corners.size(); ++index) {
            for (int sample = 0; sample <= samples && !is_shut; ++sample) {
                const double part = static_cast<double>(sample) / samples;
                is_shut = touches(box, glm::mix(corners[index - 1], corners[index], part), half_width);
            }
        }
        for (const Cell end : std::span(ends).first(is_shut ? 2 : 0)) {
            count_cell(end, change);
        }
    }
}

void ObstacleMap::set_passages(std::vector<Passage> passages) {
    if (passages == passages_) {
        return;
    }
    boxes_.for_each_difference({}, [&](std::size_t id) {
        count_passages(*boxes_[id], passages, 1);
        count_passages(*boxes_[id], passages_, -1);
    });
    passages_ = std::move(passages);
}

void ObstacleMap::set(int id, std::shared_ptr<const Affine> box) {
    const std::shared_ptr<const Affine> old = boxes_[id];
    if (old && box ? *old == *box : old == box) {
        return;
    }
    if (zones_under(old.get()) != zones_under(box.get())) {
        zones_under(old.get()).each([&](int x, int y) { zones_[{x, y}].erase(id); });
        zones_under(box.get()).each([&](int x, int y) { zones_[{x, y}].insert(id); });
    }
    if (box) {
        count(*box, grid_.columns(), 1);
        count_passages(*box, passages_, 1);
    }
    if (old) {
        count(*old, grid_.columns(), -1);
        count_passages(*old, passages_, -1);
    }
    boxes_.edit(id) = std::move(box);
}

std::vector<int> ObstacleMap::ids_at(const Vec3& point) const {
    constexpr double half_width = 0.25;
    const Column column = column_at({point.x, point.z});
    std::vector<int> ids;
    if (const auto zone = zones_.find({column.x / zone_side, column.y / zone_side}); zone != zones_.end()) {
        std::ranges::copy_if(zone->second, std::back_inserter(ids),
                             [&](int id) { return touches(*boxes_[id], point, half_width); });
    }
    return ids;
}

void ObstacleMap::rewind(const Boxes& target) {
    const Boxes present = boxes_;
    present.for_each_difference(target, [&](std::size_t id) { set(static_cast<int>(id), target[id]); });
    boxes_ = target;
}

void ObstacleMap::count_tile(int tile, int change) {
    const GridRect area = grid_.columns_of(tile);
    if (const auto zone = zones_.find({area.first.x / zone_side, area.first.y / zone_side}); zone != zones_.end()) {
        for (const int id : zone->second) {
            count(*boxes_[id], area, change);
        }
    }
}

unsigned ObstacleMap::open_sides(Cell cell, AgentClass agent) const {
    unsigned open = grid_.open_sides(cell, agent);
    for_each_direction(empty() ? 0 : open, [&](Direction step) {
        if (blocks(grid_.neighbour(cell, step), agent.size)) {
            open &= ~(is_diagonal(step) ? 1U << step : 17U << step | 16U << (step + 3) % 4);
        }
    });
    return open;
}

} // namespace cairn::nav
