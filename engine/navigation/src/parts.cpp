#include "navigator.hpp"

#include <cairn/schema/field.hpp>

namespace cairn {
namespace {

using nav::Cell;
using nav::Grid;
using nav::no_cell;

constexpr Range radii{0, 1e4};

struct PathOptions {
    double radius = 0;
    bool smooth = true;

    static const Record& schema() {
        static const Record record{
            "PathOptions",
            "Options of `NavGrid:find_path`.",
            {
                field<&PathOptions::radius>("radius", "Of the body that must fit, as for an Agent.",
                                            {.unit = "m", .range = radii}),
                field<&PathOptions::smooth>("smooth", "Only the corners, joined at any angle. Else every cell."),
            },
        };
        return record;
    }
};

/// Calls `use` with the floor of the NavGrid that a method was called on.
auto on_floor(const Self& self, auto use) {
    return Navigator::of(self.world).floor_of(self.entity).transform([&](Floor* floor) { return use(*floor); });
}

Result<int> columns(const Self& self) {
    return on_floor(self, [](const Floor& floor) { return floor.grid().width(); });
}

Result<int> rows(const Self& self) {
    return on_floor(self, [](const Floor& floor) { return floor.grid().height(); });
}

Result<Vec3> cell_center(const Self& self, int column, int row) {
    const Result<Floor*> floor = Navigator::of(self.world).floor_of(self.entity);
    CAIRN_TRY(floor);
    const Grid& grid = (*floor)->grid();
    if (!grid.contains(column, row)) {
        return fail("({}, {}) is off the grid, which runs from (0, 0) to ({}, {})", column, row, grid.width() - 1,
                    grid.height() - 1);
    }
    return (*floor)->point_of(grid.cell(column, row));
}

Result<int> cost_at(const Self& self, const Vec3& point) {
    return on_floor(self, [&](const Floor& floor) {
        const Cell cell = floor.cell_at(point);
        return cell == no_cell ? 0 : floor.grid().cost(cell);
    });
}

Status set_cost(const Self& self, const Vec3& point, int cost) {
    if (cost < 0 || cost > Grid::highest_cost) {
        return fail("a cost is from 0 to {}, got {}", Grid::highest_cost, cost);
    }
    return Navigator::of(self.world).set_cost(self.entity, point, cost);
}

Result<std::optional<Vec3>> nearest_point(const Self& self, const Vec3& point) {
    return on_floor(self, [&](const Floor& floor) {
        const Cell cell =
            floor.spot_at(point, 1, floor.grid().width() + floor.grid().height() + 2 * Grid::largest_walker);
        return cell == no_cell ? std::nullopt : std::optional(floor.point_of(cell));
    });
}

Result<std::optional<Vec3>> random_point(const Self& self) {
    constexpr int most_tries = 256;
    const Result<Floor*> floor = Navigator::of(self.world).floor_of(self.entity);
    CAIRN_TRY(floor);
    const Grid& grid = (*floor)->grid();
    Cell cell = 0;
    for (int tries = 0; tries < most_tries && (tries == 0 || grid.cost(cell) == 0); ++tries) {
        const auto index = static_cast<int>(self.world.random.next() * grid.width() * grid.height());
        cell = grid.cell(index % grid.width(), index / grid.width());
    }
    return nearest_point(self, (*floor)->point_of(cell));
}

Result<std::optional<std::vector<Vec3>>> find_path(const Self& self, const Vec3& from, const Vec3& to,
                                                   std::optional<PathOptions> given) {
    const PathOptions options = given.value_or(PathOptions());
    const Result<Floor*> found = Navigator::of(self.world).floor_of(self.entity);
    CAIRN_TRY(found);
    // The game may be paused. In a frame, what has moved is only shown so.
    if (!self.world.frame_undo) {
        Navigator::of(self.world).follow_obstacles();
    }
    const Floor& floor = **found;
    const Result<int> size = floor.size_for(options.radius);
    CAIRN_TRY(size);
    const Cell start = floor.spot_at(from, *size);
    const Cell goal = floor.spot_at(to, *size);
    if (start == no_cell || goal == no_cell) {
        return std::nullopt;
    }
    std::vector<Vec3> points;
    for (const Cell cell : floor.crowd->route(start, goal, *size, options.smooth)) {
        points.push_back(floor.point_of(cell, *size));
    }
    return points.empty() ? std::nullopt : std::optional(points);
}

Status rebuild(const Self& self) {
    return Navigator::of(self.world).rebuild(self.entity);
}

Status go_to(const Self& self, const Vec3& point) {
    return Navigator::of(self.world).give_order(self.entity, {.points = {point}});
}

Status patrol(const Self& self, const std::vector<Vec3>& points) {
    if (points.size() < 2) {
        return fail("a patrol needs at least two points, got {}", points.size());
    }
    return Navigator::of(self.world).give_order(self.entity, {.points = points, .repeats = true});
}

Status follow(const Self& self, Entity leader, std::optional<Reach> distance) {
    if (!leader || leader == self.entity) {
        return fail("needs another entity to follow");
    }
    return Navigator::of(self.world)
        .give_order(self.entity, {.leader = leader, .distance = distance.value_or(Reach{2}).metres});
}

Status stop(const Self& self) {
    return Navigator::of(self.world).give_order(self.entity, {});
}

std::vector<Vec3> path(const Self& self) {
    return Navigator::of(self.world).outlook(self.entity);
}

} // namespace

const Record& NavBake::schema() {
    static const Record record{
        "NavBake",
        "How a NavGrid finds its floor among static bodies and terrain.",
        {
            field<&NavBake::size>(
                "size", "Of the box that is searched, centred on the entity. With a `map`, only its height counts.",
                {.unit = "m", .range = Range{1e-3, 1e6}}),
            field<&NavBake::max_slope_degrees>("max_slope_degrees", "Steeper ground is a wall.",
                                               {.range = Range{0, 85}}),
            field<&NavBake::step_height>("step_height", "The highest ledge between two cells that can be crossed.",
                                         {.unit = "m", .range = Range{0, 1e4}}),
            field<&NavBake::clearance>("clearance", "The room that a cell needs above its ground.",
                                       {.unit = "m", .range = Range{0, 1e4}}),
        },
    };
    return record;
}

const Record& NavGrid::schema() {
    static const Record record{
        "NavGrid",
        "Square cells for agents to walk on, centred on the entity. Columns run along +X and rows along +Z.",
        {
            field<&NavGrid::map>(
                "map",
                "The ID of a `.map` file or an image; text; or a list of rows, each a string or a list of costs."),
            field<&NavGrid::bake>("bake", "If given, heights and walls are found from static bodies and terrain."),
            field<&NavGrid::cell_size>("cell_size", "The side of a cell.", {.unit = "m", .range = Range{0.01, 1e4}}),
            field<&NavGrid::diagonals>("diagonals", "Whether a step can go in eight directions, or only four."),
            field<&NavGrid::cooperative>("cooperative",
                                         "If not, each agent takes its own shortest way and makes room for no one."),
            field<&NavGrid::budget>("budget", "The planning in one tick, in cells searched.",
                                    {.range = Range{1000, 1e9}}),
        },
    };
    return record;
}

std::vector<Function> NavGrid::methods() {
    using enum Effect;
    return {
        getter<columns>("columns", "The cells along X."),
        getter<rows>("rows", "The cells along Z."),
        function<cell_center>("cell_center", {"column", "row"}, reads,
                              "On the ground, in world space. Both count from 0."),
        function<cost_at>("cost_at", {"point"}, reads, "Of the cell under a point: 0 for a wall, or off the grid."),
        function<set_cost>("set_cost", {"point", "cost"}, writes, "From 1 to 99, or 0 to block the cell."),
        function<nearest_point>("nearest_point", {"point"}, reads,
                                "The centre of the nearest cell that is no wall, or nil."),
        function<random_point>("random_point", {}, writes, "The centre of any cell that is no wall, or nil."),
        function<find_path>(
            "find_path", {"from", "to", "options"}, reads,
            "The cheapest way for one walker alone, as points from the first cell to the last, or nil."),
        function<rebuild>("rebuild", {}, writes,
                          "Reads the map and bakes again, where the entity is now. Costs that were set are lost."),
    };
}

Status NavGrid::init(const Self& self) {
    if (bake || self.world.loading) {
        return {};
    }
    Status built = Navigator::of(self.world).rebuild(self.entity);
    return built || map.is_nil() ? built : in_field(std::move(built.error()), "map");
}

void NavGrid::shutdown(const Self& self) {
    Navigator::of(self.world).remove_grid(self.entity);
}

Status NavGrid::changed(const Self& self, FieldId field) {
    return field.is<&NavGrid::cooperative, &NavGrid::budget>() ? Status()
                                                               : Navigator::of(self.world).rebuild(self.entity);
}

const Record& Agent::schema() {
    static const Record record{
        "Agent",
        "Walks its entity over a NavGrid, in cooperation with the others. Its position is at the feet.",
        {
            field<&Agent::grid>("grid", "The entity with its NavGrid. The oldest, if not given."),
            field<&Agent::speed>("speed", "On the level. Held to one cell a tick.",
                                 {.unit = "m/s", .range = Range{0.01, 1e4}}),
            field<&Agent::turn_speed>("turn_speed",
                                      "How fast it turns its -Z to where it goes. 0 leaves the rotation alone.",
                                      {.unit = "rad/s", .range = Range{0, 1e4}}),
            field<&Agent::radius>("radius",
                                  "Of its body. Up to 0.35 of a cell it takes one cell, and for each half cell more, a "
                                  "square one cell wider.",
                                  {.unit = "m", .range = radii}),
            field<&Agent::priority>("priority", "Of two that want one cell, the higher goes first."),
            field<&Agent::team>("team", "It makes way only for its own.",
                                {.range = Range{0, nav::Crowd::highest_team}}),
            field<&Agent::hold_ground>("hold_ground", "While it stands with no errand, it makes way for no one."),
            field<&Agent::status>("status", "How its last order is going. Stepping aside does not change it.",
                                  {.role = Role::derived}),
            field<&Agent::velocity>("velocity", "In the last tick, in world space.",
                                    {.unit = "m/s", .role = Role::derived}),
        },
    };
    return record;
}

std::vector<Function> Agent::methods() {
    using enum Effect;
    return {
        function<go_to>("go_to", {"point"}, writes,
                        "Walks to the point's cell, or the nearest to it that no other has taken. Ends in `on_arrived` "
                        "or `on_unreachable`."),
        function<patrol>("patrol", {"points"}, writes, "Goes to each in turn, round and round."),
        function<follow>("follow", {"leader", "distance"}, writes,
                         "Keeps within a distance of an entity: 2 m if not given."),
        function<stop>("stop", {}, writes, "Drops its order, and stands when its step is over."),
        getter<path>("path", "Its place, and then the cells that it now expects to pass."),
    };
}

Status Agent::init(const Self& self) {
    return Navigator::of(self.world).add_agent(self.entity);
}

void Agent::shutdown(const Self& self) {
    Navigator::of(self.world).remove_agent(self.entity);
}

Status Agent::changed(const Self& self, FieldId /*field*/) {
    return Navigator::of(self.world).retune(self.entity);
}

const Record& NavObstacle::schema() {
    static const Record record{
        "NavObstacle",
        "A box that agents walk round, wherever its entity goes: for the player, a crate or a door.",
        {
            field<&NavObstacle::size>("size", "Its sides, in the entity's space.",
                                      {.unit = "m", .range = Range{0, 1e6}}),
            field<&NavObstacle::center>("center", "In the entity's space.", {.unit = "m", .range = Range{-1e6, 1e6}}),
        },
    };
    return record;
}

void NavObstacle::init(const Self& self) {
    Navigator::of(self.world).move_obstacle(self.entity);
}

void NavObstacle::shutdown(const Self& self) {
    Navigator::of(self.world).remove_obstacle(self.entity);
}

void NavObstacle::changed(const Self& self, FieldId /*field*/) {
    init(self);
}

Status add_navigation(World& world) {
    CAIRN_TRY(register_part<NavGrid>(world, {.built_in = true}));
    CAIRN_TRY(register_part<Agent>(world, {.built_in = true}));
    CAIRN_TRY(register_part<NavObstacle>(world, {.built_in = true}));
    world.add_service<Navigator>(world);
    world.save_hooks.push_back({
        .name = "navigation",
        .save = [](World& saved) -> Result<Value> { return Navigator::of(saved).save(); },
        .restore = [](World& loaded, const SavedState& saved) { return Navigator::of(loaded).restore(saved); },
        .hash = [](World& hashed, Hasher& hasher) { Navigator::of(hashed).hash(hasher); },
    });
    return {};
}

Status step_navigation(World& world) {
    return Navigator::of(world).step();
}

Status send_arrivals(World& world) {
    return Navigator::of(world).send_events();
}

} // namespace cairn
