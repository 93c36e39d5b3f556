#include "agents/locate.hpp"
#include "agents/navigator.hpp"
#include "grid/walls.hpp"

#include <cairn/schema/field.hpp>

namespace cairn {
namespace {

using nav::Cell;
using nav::no_cell;

constexpr FieldOptions query_radius{.unit = "m", .range = Range{0, 1e4}};
constexpr std::string_view radius_doc = "The radius of the body that must fit, like an Agent's `radius`.";
constexpr std::string_view kind_doc = "The kind of agent whose costs count, like an Agent's `kind`.";

struct PathOptions {
    double radius = 0;
    std::optional<std::string> kind;
    bool smooth = true;

    static const Record& schema() {
        static const Record record{
            "PathOptions",
            "Who a NavGrid's query about a way is for.",
            {
                field<&PathOptions::radius>("radius", radius_doc, query_radius),
                field<&PathOptions::kind>("kind", kind_doc),
                field<&PathOptions::smooth>(
                    "smooth",
                    "If true, a path has only its corners, joined at any angle. If false, it has every cell."),
            },
        };
        return record;
    }
};

struct PlaceOptions {
    double radius = 0;
    std::optional<std::string> kind;
    std::optional<Vec3> from;
    std::optional<double> within;

    static const Record& schema() {
        static const Record record{
            "PlaceOptions",
            "Who must be able to reach the point that a NavGrid gives.",
            {
                field<&PlaceOptions::radius>("radius", radius_doc, query_radius),
                field<&PlaceOptions::kind>("kind", kind_doc),
                field<&PlaceOptions::from>(
                    "from", "Where it must be reached from. If not given, from the largest area or from any agent."),
                field<&PlaceOptions::within>("within", "How far it may be from `from`, as the crow flies.",
                                             {.unit = "m", .range = Range{0, 1e9}}),
            },
        };
        return record;
    }
};

auto with_grid(const Self& self, auto use) {
    return Navigator::of(self.world).query(self.entity, use);
}

/// The same for a query about where someone can go. A Character that stands there is not in its own way.
auto with_grid_from(const Self& self, const std::optional<Vec3>& from, auto use) {
    return with_grid(self, [&](WorldGrid& grid) {
        const PartStore* characters = self.world.parts.find(Character::schema());
        std::vector<int> own = from && characters != nullptr
                                   ? grid.crowd->level().obstacles().ids_at(grid.shape->to_grid(*from))
                                   : std::vector<int>();
        std::erase_if(own, [&](int index) { return !characters->has(self.world.entities.at(index)); });
        return grid.crowd->without_obstacles(own, [&] { return use(grid); });
    });
}

/// Calls `use` with the grid, the class, and the cells of both ends. Gives `otherwise` if either end has no cell.
template <class T>
Result<T> with_ends(const Self& self, const Vec3& from, const Vec3& to, const std::optional<PathOptions>& given,
                    T otherwise, auto use) {
    return with_grid_from(self, from, [&](WorldGrid& grid) -> Result<T> {
        const PathOptions options = given.value_or(PathOptions());
        const Result<nav::AgentClass> agent = grid.class_for(options.radius, options.kind);
        CAIRN_TRY(agent);
        const Cell start = floor_for(self.world, grid, from, *agent);
        const Cell goal = floor_for(self.world, grid, to, *agent);
        return start == no_cell || goal == no_cell ? otherwise : use(grid, *agent, start, goal);
    });
}

/// Calls `find` with the grid, a `Seeker` and the distance in cells that it may go, and gives the cell's centre.
Result<std::optional<Vec3>> find_place(const Self& self, const std::optional<PlaceOptions>& given, auto find) {
    const PlaceOptions options = given.value_or(PlaceOptions());
    return with_grid_from(self, options.from, [&](WorldGrid& grid) -> Result<std::optional<Vec3>> {
        const Result<nav::AgentClass> agent = grid.class_for(options.radius, options.kind);
        CAIRN_TRY(agent);
        if (options.within && !options.from) {
            return fail("`within` needs a `from` to be measured from");
        }
        const Cell start = options.from ? floor_for(self.world, grid, *options.from, *agent, /*reach=*/1) : no_cell;
        const Cell from = start == no_cell ? no_cell : grid.crowd->paths().outside(start, *agent);
        const Cell cell = options.from && from == no_cell ? no_cell
                                                          : find(grid, nav::PlaceFinder::Seeker{*agent, from},
                                                                 options.within.value_or(1e9) / grid.cell_size());
        return cell == no_cell ? std::nullopt : std::optional(grid.point_of(cell, agent->size));
    });
}

Result<int> columns(const Self& self) {
    return with_grid(self, [](const WorldGrid& grid) -> Result<int> { return grid.shape->settings.width; });
}

Result<int> rows(const Self& self) {
    return with_grid(self, [](const WorldGrid& grid) -> Result<int> { return grid.shape->settings.height; });
}

Result<Vec3> cell_center(const Self& self, int column, int row) {
    return with_grid(self, [&](WorldGrid& grid) -> Result<Vec3> {
        const GridRect all = grid.grid().columns();
        if (!all.contains({column, row})) {
            return fail("({}, {}) is off the grid, which runs from (0, 0) to ({}, {})", column, row, all.last.x,
                        all.last.y);
        }
        grid.crowd->level().load({{column, row}, {column, row}});
        std::optional<std::pair<bool, double>> lowest;
        grid.grid().for_each_floor({column, row}, [&](Cell cell) {
            const std::pair<bool, double> floor(grid.grid()[cell].has(nav::TileCell::walled), grid.grid()[cell].height);
            lowest = std::min(lowest.value_or(floor), floor);
        });
        return grid.shape->to_world({column, lowest ? lowest->second : 0, row});
    });
}

Result<int> cost_at(const Self& self, const Vec3& point, const std::optional<std::string>& kind) {
    return with_grid(self, [&](WorldGrid& grid) -> Result<int> {
        const Result<nav::AgentClass> agent = grid.class_for(0, kind);
        CAIRN_TRY(agent);
        grid.crowd->level().grid().prepare(*agent);
        const Cell cell = any_floor_at(grid, point);
        const bool is_wall =
            cell == no_cell || grid.crowd->level().obstacles().blocks(cell) ||
            (is_under_floor(self.world, grid, point, cell) && !grid.crowd->places().can_be_reached(cell, {*agent}));
        return is_wall ? 0 : grid.grid().cost(cell, *agent);
    });
}

Status set_cost(const Self& self, const Vec3& point, int cost, std::optional<double> radius) {
    constexpr double max_radius_in_cells = 256;
    if (cost < 0 || cost > nav::max_cell_cost) {
        return fail("a cost is from 0 to {}, got {}", nav::max_cell_cost, cost);
    }
    return with_grid(self, [&](WorldGrid& grid) -> Status {
        const Vec3 local = grid.shape->to_grid(point);
        const nav::Column middle = nav::column_at({local.x, local.z});
        const double reach = radius.value_or(0) / grid.cell_size();
        if (!(reach >= 0 && reach <= max_radius_in_cells)) {
            return fail("the radius is from 0 to {} m on this grid, got {}", max_radius_in_cells * grid.cell_size(),
                        *radius);
        }
        if (!grid.grid().columns().contains(middle)) {
            return fail("{} is off the grid", describe(point));
        }
        GridRect{middle, middle}.grown(static_cast<int>(std::ceil(reach))).each([&](int x, int y) {
            const bool is_inside =
                nav::Column(x, y) == middle || glm::distance(Vec2(x, y), Vec2(local.x, local.z)) <= reach;
            const Cell cell = is_inside ? any_floor_at(grid, grid.shape->to_world({x, local.y, y})) : no_cell;
            // Painting an area does not knock down the walls in it.
            if (cell != no_cell &&
                (!radius || (!grid.grid()[cell].has(nav::TileCell::walled) && grid.shape->cost_in_map({x, y}) != 0))) {
                grid.crowd->level().set_cost(cell, cost);
            }
        });
        return {};
    });
}

Result<std::optional<Vec3>> nearest_point(const Self& self, const Vec3& point,
                                          const std::optional<PlaceOptions>& options) {
    return find_place(self, options, [&](WorldGrid& grid, const nav::PlaceFinder::Seeker& seeker, double distance) {
        const auto is_near = [&](Cell cell) {
            return seeker.from == no_cell ||
                   glm::distance(grid.grid().centre_of(cell), grid.grid().centre_of(seeker.from)) <= distance;
        };
        return grid.crowd->places().nearest(grid.shape->to_grid(point), seeker, is_near);
    });
}

Result<std::optional<Vec3>> random_point(const Self& self, const std::optional<PlaceOptions>& options) {
    return find_place(self, options, [&](WorldGrid& grid, const nav::PlaceFinder::Seeker& seeker, double distance) {
        return grid.crowd->places().random(seeker, distance, self.world.random);
    });
}

Result<std::optional<Vec3>> flee_point(const Self& self, const Vec3& from, const Vec3& threat, double distance,
                                       const std::optional<PathOptions>& given) {
    const PathOptions options = given.value_or(PathOptions());
    return find_place(self, PlaceOptions{options.radius, options.kind, from},
                      [&](WorldGrid& grid, const nav::PlaceFinder::Seeker& seeker, double /*within*/) {
                          const Vec3 local = grid.shape->to_grid(threat);
                          return grid.crowd->places().away_from({local.x, local.z}, distance / grid.cell_size(),
                                                                seeker.from, seeker.agent);
                      });
}

Result<std::optional<std::vector<Vec3>>> find_path(const Self& self, const Vec3& from, const Vec3& to,
                                                   const std::optional<PathOptions>& options) {
    using Points = std::optional<std::vector<Vec3>>;
    return with_ends(
        self, from, to, options, Points(), [&](WorldGrid& grid, nav::AgentClass agent, Cell start, Cell goal) {
            std::vector<Vec3> points;
            for (const Cell cell : grid.crowd->paths().find(start, goal, agent, !options || options->smooth)) {
                points.push_back(grid.point_of(cell, agent.size));
            }
            return points.empty() ? Points() : Points(std::move(points));
        });
}

Result<std::optional<double>> path_length(const Self& self, const Vec3& from, const Vec3& to,
                                          const std::optional<PathOptions>& options) {
    return find_path(self, from, to, options).transform([](const std::optional<std::vector<Vec3>>& path) {
        double length = 0;
        for (std::size_t index = 1; path && index < path->size(); ++index) {
            length += glm::distance((*path)[index - 1], (*path)[index]);
        }
        return path ? std::optional(length) : std::nullopt;
    });
}

Result<bool> can_reach(const Self& self, const Vec3& from, const Vec3& to, const std::optional<PathOptions>& options) {
    return with_ends(self, from, to, options, false, [](WorldGrid& grid, nav::AgentClass agent, Cell start, Cell goal) {
        return grid.crowd->paths().can_reach(start, goal, agent);
    });
}

Result<bool> is_clear(const Self& self, const Vec3& from, const Vec3& to, const std::optional<PathOptions>& options) {
    return with_ends(
        self, from, to, options, false, [&](WorldGrid& grid, nav::AgentClass agent, Cell start, Cell goal) {
            const double radius = options ? options->radius / grid.cell_size() : 0;
            const auto point_in = [&](Cell cell, const Vec3& point) {
                return nav::point_of(grid.grid(),
                                     grid.crowd->place_near(cell, grid.shape->to_grid(point), agent, radius));
            };
            nav::Level& level = grid.crowd->level();
            return !level.obstacles().blocks(start, agent.size) && !level.obstacles().blocks(goal, agent.size) &&
                   nav::walk_line(level, start, point_in(start, from), point_in(goal, to), agent,
                                  nav::reach_of(radius, agent.size))
                       .ends_on(grid.grid(), goal);
        });
}

Status move_group(const Self& self, const std::vector<Entity>& agents, const Vec3& point,
                  const std::optional<GroupOptions>& options) {
    return with_grid(self, [&](WorldGrid& grid) {
        return Navigator::of(self.world).agents().move_group(grid, agents, point, options.value_or(GroupOptions()));
    });
}

Status rebuild(const Self& self) {
    return Navigator::of(self.world).rebuild_grid(self.entity, SetCosts::drop);
}

} // namespace

const Record& NavBake::schema() {
    static const Record record{
        "NavBake",
        "How a NavGrid finds the ground among static bodies and terrain.",
        {
            field<&NavBake::size>("size",
                                  "The size of the box that is searched, centred on the entity. If not given, it holds "
                                  "all static bodies and terrain. With a `map`, only its height counts.",
                                  {.unit = "m", .range = Range{1e-3, 1e6}}),
            field<&NavBake::max_slope_degrees>("max_slope_degrees", "Steeper ground becomes a wall.",
                                               {.range = Range{0, 85}}),
            field<&NavBake::step_height>("step_height", "The highest ledge or stair that can be climbed.",
                                         {.unit = "m", .range = Range{0, 1e4}}),
            field<&NavBake::clearance>("clearance", "The room that a cell needs above its ground.",
                                       {.unit = "m", .range = Range{0, 1e4}}),
            field<&NavBake::wading_depth>("wading_depth", "Ground under deeper water becomes a wall.",
                                          {.unit = "m", .range = Range{0, 1e6}, .added_after_release = true}),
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
            field<&NavGrid::diagonals>("diagonals", "If false, agents walk only along the columns and rows."),
            field<&NavGrid::cooperative>("cooperative",
                                         "If false, each agent follows its own shortest path and never makes way."),
            field<&NavGrid::budget>("budget", "The planning work allowed in one tick, in cells searched.",
                                    {.range = Range{1000, 1e9}}),
            field<&NavGrid::kinds>(
                "kinds",
                "For each kind of agent, by name: what a cell of cost 1, 2 and so on costs it, with 0 for a wall.",
                {.added_after_release = true}),
        },
    };
    return record;
}

std::vector<Function> NavGrid::methods() {
    using enum Effect;
    return {
        getter<columns>("columns", "The number of cells along X."),
        getter<rows>("rows", "The number of cells along Z."),
        function<cell_center>(
            "cell_center", {"column", "row"}, reads,
            "The centre of a cell, on its lowest floor, in world space. Columns and rows count from 0."),
        function<cost_at>("cost_at", {"point", "kind"}, reads,
                          "The cost of the cell at a point: 0 for a wall or an obstacle, or off the grid."),
        function<set_cost>(
            "set_cost", {"point", "cost", "radius"}, writes,
            "Sets the cost of the cell at a point, or of those within a radius of it: 1 to 99, or 0 to block."),
        function<nearest_point>("nearest_point", {"point", "options"}, reads,
                                "The centre of the nearest cell that can be reached, or nil."),
        function<random_point>("random_point", {"options"}, writes,
                               "The centre of a random cell that can be reached, or nil."),
        function<flee_point>(
            "flee_point", {"from", "threat", "distance", "options"}, reads,
            "The best cell to run to that is so far from a threat, or else the farthest. Nil if `from` has no cell."),
        function<find_path>("find_path", {"from", "to", "options"}, reads,
                            "The cheapest path, ignoring agents, as points from the first cell to the last, or nil."),
        function<path_length>("path_length", {"from", "to", "options"}, reads,
                              "The length of that path in metres, or nil."),
        function<can_reach>("can_reach", {"from", "to", "options"}, reads,
                            "Whether there is such a path. It is much quicker than finding one."),
        function<is_clear>("is_clear", {"from", "to", "options"}, reads,
                           "Whether the straight way can be walked, ignoring agents."),
        function<move_group>(
            "move_group", {"agents", "point", "options"}, writes,
            "Sends entities with Agents to a point in a formation. They keep it on the way, and arrive together."),
        function<rebuild>(
            "rebuild", {}, writes,
            "Reads the map and bakes again, where the entity is now, and clears the costs that were set."),
    };
}

Status NavGrid::init(const Self& self) {
    if (bake || self.world.loading) {
        return {};
    }
    Status built = Navigator::of(self.world).rebuild_grid(self.entity, SetCosts::drop);
    return built || map.is_nil() || !kinds.empty() ? built : in_field(std::move(built.error()), "map");
}

void NavGrid::shutdown(const Self& self) {
    if (Navigator& navigator = Navigator::of(self.world); !navigator.is_rewinding()) {
        navigator.remove_grid(self.entity);
    }
}

Status NavGrid::changed(const Self& self, FieldId field) {
    if (field.is<&NavGrid::cooperative, &NavGrid::budget>()) {
        return {};
    }
    const bool is_same_level = field.is<&NavGrid::diagonals, &NavGrid::kinds>();
    return Navigator::of(self.world).rebuild_grid(self.entity, is_same_level ? SetCosts::keep : SetCosts::drop);
}

} // namespace cairn
