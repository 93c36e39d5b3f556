#include "bake/passage_finder.hpp"

#include <queue>
#include <ranges>

namespace cairn {
namespace {

using nav::Cell;
using nav::Column;
using nav::Direction;

/// A way round of so many straight steps makes a passage needless.
constexpr int short_way_steps = 12;
/// A smaller piece of floor leaves those who meet on it no room to pass.
constexpr std::size_t min_landing_cells = 6;
/// The longest passage that is level, in cells.
constexpr double max_door_length = 3;
/// Points to a cell. A door of one cell leaves the widest body a band that they cannot miss.
constexpr double lattice_points = 6;
/// How much longer than straight a passage may be, in cells.
constexpr double max_detour = 1;
constexpr double passage_radius = nav::TileCell::half_core - 0.005;
/// In metres.
constexpr double passage_skin = 0.01;

Vec2 from_above(const Vec3& point) {
    return {point.x, point.z};
}

} // namespace

PassageFinder::PassageFinder(World& world, const GridShape& shape, nav::Level& level, const GridRect& columns,
                             std::int64_t& work)
    : shape_(shape), level_(level), columns_(columns), work_(work),
      probe_(world, shape, columns.grown(nav::Link::max_passage + 2), work) {}

// Costs do not count here, so that no passage leads through a wall that the map or the game has put there.
bool PassageFinder::is_floor(Cell cell) const {
    return grid_[cell].has(nav::TileCell::exists) && !grid_[cell].has(nav::TileCell::walled);
}

bool PassageFinder::is_at_edge(Cell cell) const {
    return is_floor(cell) && !std::ranges::all_of(std::span(grid_.neighbours(cell)).first<4>(),
                                                  [&](Cell other) { return is_floor(other); });
}

Vec3 PassageFinder::core_of(Cell cell) const {
    const Vec2 place = grid_.centre_of(cell) + grid_.shift_of(cell);
    return {place.x, grid_[cell].height, place.y};
}

PassageFinder::Cells PassageFinder::cells_near(Cell cell) {
    Cells cells;
    nav::Flood& flood = level_.flood();
    for (flood.start(cell); flood.next();) {
        cells.push_back(flood.cell());
        for (Direction step = 0; step < 4 && flood.cost() < short_way_steps; ++step) {
            if (is_floor(grid_.neighbour(flood.cell(), step))) {
                flood.offer(step, flood.cost() + 1);
            }
        }
    }
    work_ -= std::ssize(cells);
    std::ranges::sort(cells);
    return cells;
}

// A quick test, which spares most cells along a wall a flood.
bool PassageFinder::leads_straight_to(Cell cell, Cell goal) const {
    while (cell != goal && is_floor(cell)) {
        const Column left = grid_.column_of(goal) - grid_.column_of(cell);
        const Cell along_x = grid_.neighbour(cell, left.x > 0 ? 0 : 2);
        const Cell along_y = left.y != 0 ? grid_.neighbour(cell, left.y > 0 ? 1 : 3) : nav::FloorGrid::void_cell;
        cell = left.x != 0 && is_floor(along_x) ? along_x : along_y;
    }
    return cell == goal;
}

// Quick tests: two floors see each other through a door, or the ground leads from one up to the other.
bool PassageFinder::may_have_passage(Cell first, Cell second) {
    const BakeLimits& limits = *shape_.bake;
    const Vec3 from = shape_.to_world(core_of(first));
    const Vec3 to = shape_.to_world(core_of(second));
    const double length = glm::distance(from_above(from), from_above(to));
    const double rise = std::abs(to.y - from.y);
    const bool climbs = rise > limits.step_height;
    const Vec3 eye(0, climbs ? limits.clearance / 2 : limits.step_height + passage_skin, 0);
    if (length > (climbs ? nav::Link::max_passage : max_door_length) * shape_.cell_size ||
        rise > limits.step_height + length * max_stair_slope || leads_straight_to(first, second) ||
        probe_.is_hidden(from + eye, to + eye)) {
        return false;
    }
    const std::optional walk = probe_.walk(from_above(from), from.y, from_above(to));
    return walk && std::abs(walk->height - to.y) < limits.step_height / 2 + passage_skin;
}

// The nearest first, but those with a cramped end last: a stair is better taken whole than from tread to tread.
std::vector<std::pair<Cell, Cell>> PassageFinder::find_pairs() {
    std::vector<std::pair<Cell, Cell>> pairs;
    grid_.for_each_cell(columns_, [&](Cell first) {
        if (!is_at_edge(first)) {
            return;
        }
        const Column column = grid_.column_of(first);
        Cells near;
        grid_.for_each_cell(GridRect{column, column}.grown(nav::Link::max_passage), [&](Cell second) {
            const Column apart = grid_.column_of(second) - column;
            if (std::pair(apart.y, apart.x) <= std::pair(0, 0) || !is_at_edge(second) ||
                std::ranges::binary_search(near, second) || !may_have_passage(first, second)) {
                return;
            }
            near = near.empty() ? cells_near(first) : std::move(near);
            if (!std::ranges::binary_search(near, second)) {
                pairs.emplace_back(first, second);
            }
        });
    });
    std::map<Cell, int> is_cramped;
    for (const auto& [first, second] : pairs) {
        for (const Cell end : {first, second}) {
            if (!is_cramped.contains(end)) {
                is_cramped[end] = static_cast<int>(cells_near(end).size() < min_landing_cells);
            }
        }
    }
    std::ranges::stable_sort(pairs, {}, [&](const auto& pair) {
        return std::pair(is_cramped[pair.first] + is_cramped[pair.second], grid_.estimate(pair.first, pair.second));
    });
    return pairs;
}

bool PassageFinder::is_joined(Cell first, Cell second, std::span<const nav::Link> passages) {
    const auto end_of = [&](const Vec3& end) { return level_.links().passage_end(end); };
    std::vector<std::pair<Cell, Cell>> ways;
    for (const nav::Link& link : passages) {
        if (glm::distance(link.from, core_of(first)) < 2 * nav::Link::max_passage) {
            ways.emplace_back(end_of(link.from), end_of(link.to));
        }
    }
    if (ways.empty() || std::ranges::contains(ways | std::views::keys, first)) {
        return !ways.empty();
    }
    // A flight of stairs may be several passages in a row.
    Cells reached = cells_near(first);
    for (std::size_t index = 0; index < ways.size() && !std::ranges::contains(reached, second);) {
        const auto [from, to] = ways[index++];
        if (const bool has_from = std::ranges::contains(reached, from);
            from != nav::no_cell && to != nav::no_cell && has_from != std::ranges::contains(reached, to)) {
            reached.append_range(cells_near(has_from ? to : from));
            index = 0;
        }
    }
    return std::ranges::contains(reached, second);
}

bool PassageFinder::has_room_at(const Vec3& point, bool climbs) {
    const Vec3 feet = shape_.to_world(point);
    const double radius = passage_radius * shape_.cell_size;
    const double stairs = climbs ? radius * max_stair_slope : 0;
    return !probe_.is_solid(from_above(feet), Vec2(radius), feet.y + shape_.bake->step_height + stairs + passage_skin,
                            feet.y + shape_.bake->clearance - passage_skin, /*is_round=*/true);
}

std::optional<double> PassageFinder::footing_at(const Vec3& point, bool climbs) {
    if (!has_room_at(point, climbs)) {
        return std::nullopt;
    }
    const Vec3 feet = shape_.to_world(point);
    return probe_.walk(from_above(feet), feet.y, from_above(feet)).transform([&](const GroundProbe::Walk& walk) {
        return (walk.height - shape_.origin.y) / shape_.cell_size;
    });
}

bool PassageFinder::can_walk_straight(const Vec3& from, const Vec3& to, bool climbs) {
    const int samples = static_cast<int>(glm::distance(from, to) * lattice_points) + 1;
    return std::ranges::all_of(std::views::iota(1, samples), [&](int sample) {
        const Vec3 point = glm::mix(from, to, static_cast<double>(sample) / samples);
        const std::optional height = footing_at(point, climbs);
        return height && std::abs(*height - point.y) * shape_.cell_size <= shape_.bake->step_height / 2;
    });
}

std::vector<Vec3> PassageFinder::find_way(const Vec3& from, const Vec3& to, bool climbs) {
    using Point = std::pair<int, int>;
    struct Node {
        Vec3 place;
        Point parent;
    };
    constexpr double height_unit = 1.0 / 64;
    const auto point_at = [&](const Vec3& place) {
        const Column nearest(glm::round(from_above(place) * lattice_points));
        return Point{nearest.x, nearest.y};
    };
    const Point goal = point_at(to);
    const double longest = glm::distance(from_above(from), from_above(to)) + max_detour;
    std::map<Point, Node> nodes{{point_at(from), {from, {}}}};
    std::priority_queue<std::pair<double, Point>> open;
    for (open.emplace(0, point_at(from)); !open.empty() && !nodes.contains(goal);) {
        const Point point = open.top().second;
        const int level = static_cast<int>(std::round(nodes[point].place.y / height_unit));
        open.pop();
        for (Direction step = 0; step < nav::stay; ++step, --work_) {
            const Point next{point.first + nav::step_x[step], point.second + nav::step_y[step]};
            const Vec2 place = Vec2(next.first, next.second) / lattice_points;
            const double left = glm::distance(place, from_above(to));
            if (nodes.contains(next) || glm::distance(place, from_above(from)) + left > longest) {
                continue;
            }
            const auto [footing, is_new] = footings_.try_emplace({next.first, next.second, level, climbs});
            footing->second = is_new ? footing_at({place.x, level * height_unit, place.y}, climbs) : footing->second;
            if (const std::optional height = next == goal ? level * height_unit : footing->second) {
                nodes[next] = {{place.x, *height, place.y}, point};
                open.emplace(-left, next);
            }
        }
    }
    if (!nodes.contains(goal) || std::abs(nodes[goal].place.y - to.y) * shape_.cell_size > shape_.bake->step_height) {
        return {};
    }
    std::vector way{to};
    for (Point point = nodes[goal].parent; point != point_at(from); point = nodes[point].parent) {
        way.push_back(nodes[point].place);
    }
    way.push_back(from);
    std::ranges::reverse(way);
    return way;
}

std::vector<Vec3> PassageFinder::corners_of(std::span<const Vec3> way, bool climbs) {
    std::vector corners{way.front()};
    for (std::size_t from = 0, to = 1; to < way.size(); from = to++) {
        while (to + 1 < way.size() && can_walk_straight(way[from], way[to + 1], climbs)) {
            ++to;
        }
        corners.push_back(way[to]);
    }
    return corners;
}

std::vector<nav::Link> PassageFinder::find() {
    if (!probe_.has_bodies()) {
        return {};
    }
    std::vector<nav::Link> passages;
    for (const nav::Link& link : std::views::values(level_.links().passages())) {
        if (const Column start = nav::column_at(from_above(link.from));
            !columns_.contains(start) && columns_.grown(2 * nav::Link::max_passage).contains(start)) {
            passages.push_back(link);
        }
    }
    const auto others = std::ssize(passages);
    for (const auto& [first, second] : find_pairs()) {
        const bool climbs =
            std::abs(grid_[first].height - grid_[second].height) * shape_.cell_size > shape_.bake->step_height;
        const std::vector way = is_joined(first, second, passages) ? std::vector<Vec3>()
                                                                   : find_way(core_of(first), core_of(second), climbs);
        if (!way.empty()) {
            // An agent stops before it goes through, and only one stream passes at a time.
            passages.push_back({.from = core_of(first),
                                .to = core_of(second),
                                .extra_cost = 2 * nav::straight_length,
                                .capacity = 4,
                                .corners = corners_of(way, climbs)});
        }
    }
    passages.erase(passages.begin(), passages.begin() + others);
    return passages;
}

} // namespace cairn
