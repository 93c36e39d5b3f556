#include "agents/navigator.hpp"

#include <cairn/schema/field.hpp>

namespace cairn {
namespace {

using nav::Cell;
using nav::Grid;
using nav::no_cell;

constexpr Range radius_range{0, 1e4};

struct PathOptions {
    double radius = 0;
    bool smooth = true;

    static const Record& schema() {
        static const Record record{
            "PathOptions",
            "Options of `NavGrid:find_path`.",
            {
                field<&PathOptions::radius>("radius", "The radius of the body that must fit, like an Agent's `radius`.",
                                            {.unit = "m", .range = radius_range}),
                field<&PathOptions::smooth>(
                    "smooth",
                    "If true, the path has only its corners, joined at any angle. If false, it has every cell."),
            },
        };
        return record;
    }
};

/// Calls `use` with the `WorldGrid` of the NavGrid that a method was called on.
auto with_grid(const Self& self, auto use) {
    return Navigator::of(self.world).grids().find_or_build(self.entity).transform([&](WorldGrid* world_grid) {
        return use(*world_grid);
    });
}

Result<int> columns(const Self& self) {
    return with_grid(self, [](const WorldGrid& world_grid) { return world_grid.grid().width(); });
}

Result<int> rows(const Self& self) {
    return with_grid(self, [](const WorldGrid& world_grid) { return world_grid.grid().height(); });
}

Result<Vec3> cell_center(const Self& self, int column, int row) {
    const Result<WorldGrid*> world_grid = Navigator::of(self.world).grids().find_or_build(self.entity);
    CAIRN_TRY(world_grid);
    const Grid& grid = (*world_grid)->grid();
    if (!grid.contains(column, row)) {
        return fail("({}, {}) is off the grid, which runs from (0, 0) to ({}, {})", column, row, grid.width() - 1,
                    grid.height() - 1);
    }
    return (*world_grid)->point_of(grid.cell(column, row));
}

Result<int> cost_at(const Self& self, const Vec3& point) {
    return with_grid(self, [&](const WorldGrid& world_grid) {
        const Cell cell = world_grid.cell_at(point);
        return cell == no_cell ? 0 : world_grid.grid().cost(cell);
    });
}

Status set_cost(const Self& self, const Vec3& point, int cost) {
    if (cost < 0 || cost > Grid::max_cost) {
        return fail("a cost is from 0 to {}, got {}", Grid::max_cost, cost);
    }
    return Navigator::of(self.world).grids().set_cost(self.entity, point, cost);
}

Result<std::optional<Vec3>> nearest_point(const Self& self, const Vec3& point) {
    return with_grid(self, [&](const WorldGrid& world_grid) {
        const Cell cell = world_grid.walkable_cell_near(
            point, 1, world_grid.grid().width() + world_grid.grid().height() + 2 * Grid::max_agent_size);
        return cell == no_cell ? std::nullopt : std::optional(world_grid.point_of(cell));
    });
}

Result<std::optional<Vec3>> random_point(const Self& self) {
    constexpr int max_tries = 256;
    const Result<WorldGrid*> world_grid = Navigator::of(self.world).grids().find_or_build(self.entity);
    CAIRN_TRY(world_grid);
    const Grid& grid = (*world_grid)->grid();
    Cell cell = 0;
    for (int tries = 0; tries < max_tries && (tries == 0 || grid.cost(cell) == 0); ++tries) {
        const auto index = static_cast<int>(self.world.random.next() * grid.width() * grid.height());
        cell = grid.cell(index % grid.width(), index / grid.width());
    }
    return nearest_point(self, (*world_grid)->point_of(cell));
}

Result<std::optional<std::vector<Vec3>>> find_path(const Self& self, const Vec3& from, const Vec3& to,
                                                   std::optional<PathOptions> given) {
    const PathOptions options = given.value_or(PathOptions());
    const Result<WorldGrid*> found = Navigator::of(self.world).grids().find_or_build(self.entity);
    CAIRN_TRY(found);
    // No step runs in a paused game, so moved obstacles are updated here. A move made in a frame is only visual,
    // and local code must not decide when agents learn of one.
    if (!self.world.frame_undo && running_side(self.world) == Side::shared) {
        Navigator::of(self.world).sync_transforms();
    }
    const WorldGrid& world_grid = **found;
    const Result<int> size = world_grid.size_for(options.radius);
    CAIRN_TRY(size);
    const Cell start = world_grid.walkable_cell_near(from, *size);
    const Cell goal = world_grid.walkable_cell_near(to, *size);
    if (start == no_cell || goal == no_cell) {
        return std::nullopt;
    }
    std::vector<Vec3> points;
    for (const Cell cell : world_grid.crowd->find_path(start, goal, *size, options.smooth)) {
        points.push_back(world_grid.point_of(cell, *size));
    }
    return points.empty() ? std::nullopt : std::optional(points);
}

Status rebuild(const Self& self) {
    return Navigator::of(self.world).rebuild_grid(self.entity);
}

Status go_to(const Self& self, const Vec3& point) {
    return Navigator::of(self.world).agents().give_order(self.entity, {.points = {point}});
}

Status patrol(const Self& self, const std::vector<Vec3>& points) {
    if (points.size() < 2) {
        return fail("a patrol needs at least two points, got {}", points.size());
    }
    return Navigator::of(self.world).agents().give_order(self.entity, {.points = points, .repeats = true});
}

Status follow(const Self& self, Entity leader, std::optional<SearchDistance> distance) {
    if (!leader || leader == self.entity) {
        return fail("needs another entity to follow");
    }
    if (leader.is_local()) {
        return fail("an agent is shared, so it cannot follow a local entity");
    }
    return Navigator::of(self.world)
        .agents()
        .give_order(self.entity, {.leader = leader, .distance = distance.value_or(SearchDistance{2}).metres});
}

Status stop(const Self& self) {
    return Navigator::of(self.world).agents().give_order(self.entity, {});
}

std::vector<Vec3> path(const Self& self) {
    return Navigator::of(self.world).agents().expected_path(self.entity);
}

} // namespace

const Record& NavBake::schema() {
    static const Record record{
        "NavBake",
        "How a NavGrid finds the ground among static bodies and terrain.",
        {
            field<&NavBake::size>(
                "size",
                "The size of the box that is searched, centred on the entity. With a `map`, only its height counts.",
                {.unit = "m", .range = Range{1e-3, 1e6}}),
            field<&NavBake::max_slope_degrees>("max_slope_degrees", "Steeper ground becomes a wall.",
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
                                         "If false, each agent follows its own shortest path and never makes way."),
            field<&NavGrid::budget>("budget", "The planning work allowed in one tick, in cells searched.",
                                    {.range = Range{1000, 1e9}}),
        },
    };
    return record;
}

std::vector<Function> NavGrid::methods() {
    using enum Effect;
    return {
        getter<columns>("columns", "The number of cells along X."),
        getter<rows>("rows", "The number of cells along Z."),
        function<cell_center>("cell_center", {"column", "row"}, reads,
                              "The centre of a cell, on the ground, in world space. Columns and rows count from 0."),
        function<cost_at>("cost_at", {"point"}, reads,
                          "The cost of the cell under a point: 0 for a wall, or off the grid."),
        function<set_cost>("set_cost", {"point", "cost"}, writes,
                           "Sets the cost of the cell under a point: 1 to 99, or 0 to block it."),
        function<nearest_point>("nearest_point", {"point"}, reads, "The centre of the nearest walkable cell, or nil."),
        function<random_point>("random_point", {}, writes, "The centre of a random walkable cell, or nil."),
        function<find_path>("find_path", {"from", "to", "options"}, reads,
                            "The cheapest path, ignoring agents, as points from the first cell to the last, or nil."),
        function<rebuild>("rebuild", {}, writes,
                          "Reads the map and bakes again, where the entity is now. Costs that were set are lost."),
    };
}

Status NavGrid::init(const Self& self) {
    if (bake || self.world.loading) {
        return {};
    }
    Status built = Navigator::of(self.world).rebuild_grid(self.entity);
    return built || map.is_nil() ? built : in_field(std::move(built.error()), "map");
}

void NavGrid::shutdown(const Self& self) {
    if (Navigator& navigator = Navigator::of(self.world); !navigator.is_rewinding()) {
        navigator.remove_grid(self.entity);
    }
}

Status NavGrid::changed(const Self& self, FieldId field) {
    return field.is<&NavGrid::cooperative, &NavGrid::budget>() ? Status()
                                                               : Navigator::of(self.world).rebuild_grid(self.entity);
}

const Record& Agent::schema() {
    static const Record record{
        "Agent",
        "Moves its entity over a NavGrid, in cooperation with other agents. Its position is at the feet.",
        {
            field<&Agent::grid>("grid", "The entity that has its NavGrid. If not given, the oldest NavGrid is used."),
            field<&Agent::speed>("speed", "Its horizontal speed, limited to one cell a tick.",
                                 {.unit = "m/s", .range = Range{0.01, 1e4}}),
            field<&Agent::turn_speed>(
                "turn_speed",
                "How fast it turns its -Z towards its direction of travel. 0 leaves the rotation unchanged.",
                {.unit = "rad/s", .range = Range{0, 1e4}}),
            field<&Agent::radius>(
                "radius",
                "The radius of its body. Up to 0.35 of a cell takes one cell, and each half cell more takes a "
                "square one cell wider.",
                {.unit = "m", .range = radius_range}),
            field<&Agent::priority>("priority",
                                    "When two agents want the same cell, the one with the higher priority goes first."),
            field<&Agent::team>("team", "An agent makes way only for agents of the same team.",
                                {.range = Range{0, nav::max_team}}),
            field<&Agent::hold_ground>("hold_ground", "If true, it never makes way while it stands with no order."),
            field<&Agent::status>("status", "The progress of its last order. Stepping aside does not change it.",
                                  {.role = Role::derived}),
            field<&Agent::velocity>("velocity", "Its velocity in the last tick, in world space.",
                                    {.unit = "m/s", .role = Role::derived}),
        },
    };
    return record;
}

std::vector<Function> Agent::methods() {
    using enum Effect;
    return {
        function<go_to>(
            "go_to", {"point"}, writes,
            "Walks to the point's cell, or to the nearest cell that no other agent has taken. Ends in `on_arrived` "
            "or `on_unreachable`."),
        function<patrol>("patrol", {"points"}, writes, "Goes to each point in turn, in a loop."),
        function<follow>("follow", {"leader", "distance"}, writes,
                         "Stays within a distance of an entity: 2 m if not given."),
        function<stop>("stop", {}, writes, "Cancels its order. It stops at the end of its current step."),
        getter<path>("path", "Its position, followed by the cells that it currently expects to pass."),
    };
}

Status Agent::init(const Self& self) {
    Navigator& navigator = Navigator::of(self.world);
    return navigator.is_rewinding() ? Status() : navigator.agents().add(self.entity);
}

void Agent::shutdown(const Self& self) {
    Navigator& navigator = Navigator::of(self.world);
    navigator.is_rewinding() ? navigator.agents().forget(self.entity) : navigator.agents().remove(self.entity);
}

Status Agent::changed(const Self& self, FieldId /*field*/) {
    return Navigator::of(self.world).agents().apply_fields(self.entity);
}

const Record& NavObstacle::schema() {
    static const Record record{
        "NavObstacle",
        "A box that agents walk round, wherever its entity goes: for the player, a crate or a door.",
        {
            field<&NavObstacle::size>("size", "The size of the box, in the entity's space.",
                                      {.unit = "m", .range = Range{0, 1e6}}),
            field<&NavObstacle::center>("center", "The centre of the box, in the entity's space.",
                                        {.unit = "m", .range = Range{-1e6, 1e6}}),
        },
    };
    return record;
}

void NavObstacle::init(const Self& self) {
    if (Navigator& navigator = Navigator::of(self.world); !navigator.is_rewinding()) {
        navigator.grids().obstacles().update(self.entity);
    }
}

void NavObstacle::shutdown(const Self& self) {
    if (Navigator& navigator = Navigator::of(self.world); !navigator.is_rewinding()) {
        navigator.grids().obstacles().remove(self.entity);
    }
}

void NavObstacle::changed(const Self& self, FieldId /*field*/) {
    init(self);
}

Status add_navigation(World& world) {
    constexpr PartTraits traits{.built_in = true, .must_be_shared = true, .marks_changes = true};
    CAIRN_TRY(register_part<NavGrid>(world, traits));
    CAIRN_TRY(register_part<Agent>(world, traits));
    CAIRN_TRY(register_part<NavObstacle>(world, traits));
    world.add_service<Navigator>(world);
    world.save_hooks.push_back({
        .name = "navigation",
        .prepare =
            [](World& loaded, const SavedState& /*saved*/) {
                Navigator::of(loaded).prepare_load();
                return Status();
            },
        .restore = [](World& loaded, const SavedState& saved) { return Navigator::of(loaded).restore(saved); },
        .hash = [](World& hashed, Hasher& hasher) { Navigator::of(hashed).hash(hasher); },
        .snapshot = [](World& taken) -> Result<std::shared_ptr<const SystemSnapshot>> {
            return Navigator::of(taken).snapshot();
        },
        .begin_rewind =
            [](World& rewound, const SystemSnapshot& /*target*/) {
                Navigator::of(rewound).begin_rewind();
                return Status();
            },
        .rewind =
            [](World& rewound, const SystemSnapshot& target) {
                Navigator::of(rewound).rewind(static_cast<const NavigationSnapshot&>(target));
                return Status();
            },
        .add_from_start = add_navigation_from_start,
    });
    return {};
}

Status step_navigation(World& world) {
    return Navigator::of(world).step();
}

Status send_arrivals(World& world) {
    return Navigator::of(world).agents().send_events();
}

} // namespace cairn
