#include "floor.hpp"

#include <cairn/assets/types/map.hpp>
#include <cairn/core/hash.hpp>
#include <cairn/navigation/map_text.hpp>
#include <cairn/physics/character.hpp>
#include <cairn/physics/physics.hpp>
#include <cairn/world/native_part.hpp>

namespace cairn {
namespace {

using nav::Cell;
using nav::Grid;

/// White costs 1, and a grey as many times more as it is darker. The darkest tenth, and holes, are walls.
Result<nav::Map> map_of(const Image& image) {
    if (image.format != PixelFormat::rgba8 || image.faces != 1) {
        return fail("an image for a map must be a plain one, such as a PNG");
    }
    if (std::max(image.width, image.height) > Grid::longest_side) {
        return fail("a map is at most {} cells a side, and the image is {} by {}", Grid::longest_side, image.width,
                    image.height);
    }
    nav::Map map{image.width, image.height};
    for (int index = 0; index < image.width * image.height; ++index) {
        const std::uint8_t* pixel = &image.pixels[4UL * index];
        const double light = (pixel[0] + pixel[1] + pixel[2]) / (3 * 255.0);
        map.costs.push_back(light < 0.1 || pixel[3] < 128 ? 0 : std::lround(1 / light));
    }
    return map;
}

/// An error in a game's own text has no file, so its line goes into the message.
Result<nav::Map> map_of(std::string_view text) {
    Result<nav::Map> map = nav::parse_map(text);
    return map ? map : fail("row {}: {}", map.error().line, map.error().message);
}

Result<nav::Map> map_of(const MapFile& file) {
    Result<nav::Map> map = nav::parse_map(file.text);
    return map ? map : in_file(std::move(map.error()), file.file);
}

Result<nav::Map> map_of(const List& rows) {
    if (rows.empty() || rows.size() > Grid::longest_side) {
        return fail("a map has from 1 to {} rows, got {}", Grid::longest_side, rows.size());
    }
    if (std::ranges::all_of(rows, [](const Value& row) { return row.get_if<std::string>() != nullptr; })) {
        std::string text;
        for (const Value& row : rows) {
            text.append(row.as<std::string>()).push_back('\n');
        }
        return map_of(text);
    }
    nav::Map map;
    for (const Value& row : rows) {
        const List* costs = row.get_if<List>();
        ++map.height;
        if (costs == nullptr || costs->empty() || costs->size() > Grid::longest_side) {
            return fail("row {}: expected a list of 1 to {} costs, got {}", map.height, Grid::longest_side,
                        describe(row));
        }
        map.width = map.height == 1 ? static_cast<int>(costs->size()) : map.width;
        if (std::ssize(*costs) != map.width) {
            return fail("row {}: this row has {} cells, and the map is {} wide", map.height, costs->size(), map.width);
        }
        for (const Value& cost : *costs) {
            const double* number = cost.get_if<double>();
            if (number == nullptr || *number != std::floor(*number) || *number < 0 || *number > Grid::highest_cost) {
                return fail("row {}: a cost is a whole number from 0 to {}, got {}", map.height, Grid::highest_cost,
                            describe(cost));
            }
            map.costs.push_back(static_cast<std::uint8_t>(*number));
        }
    }
    return map;
}

Result<nav::Map> read_map(AssetLibrary& assets, const Value& source, Floor& floor) {
    if (const List* rows = source.get_if<List>()) {
        return map_of(*rows);
    }
    const auto* id = source.get_if<std::string>();
    if (id == nullptr) {
        return fail("expected the ID of a map or an image, text, or a list of rows, got {}", describe(source));
    }
    if (id->contains('\n')) {
        return map_of(*id);
    }
    const auto watch = [&](const auto& asset) {
        floor.source_revision = {asset, &asset->revision};
        floor.read_revision = asset->revision;
    };
    if (!assets.find(MapFile::asset_type(), *id) && assets.find(Image::asset_type(), *id)) {
        const Result<Asset<Image>> image = assets.load<Image>(*id);
        CAIRN_TRY(image);
        watch(*image);
        return map_of(**image);
    }
    const Result<Asset<MapFile>> file = assets.load<MapFile>(*id);
    CAIRN_TRY(file);
    watch(*file);
    return map_of(**file);
}

std::uint64_t hash_of(const nav::Map& map) {
    return hash_bytes({reinterpret_cast<const char*>(map.costs.data()), map.costs.size()}) + map.width;
}

/// The rise of a surface for each metre along X and Z.
Vec2 gradient_of(const Vec3& normal) {
    return -Vec2(normal.x, normal.z) / normal.y;
}

/// The lowest still surface under `top` that is level enough and has room above it.
Result<std::optional<RayHit>> find_footing(World& world, const Vec3& top, double cell_size, const NavBake& bake) {
    constexpr int most_surfaces = 32;
    constexpr double skin = 0.01;
    const double least_upright = std::cos(glm::radians(bake.max_slope_degrees)) - 1e-6;
    std::optional<RayHit> lowest;
    Vec3 from = top;
    double roof = std::numeric_limits<double>::infinity();
    for (int count = 0; count < most_surfaces && top.y - from.y < bake.size.y; ++count) {
        const Result<std::optional<RayHit>> cast = raycast(world, from, {0, -1, 0}, bake.size.y - (top.y - from.y));
        CAIRN_TRY(cast);
        if (!*cast) {
            break;
        }
        const RayHit& hit = **cast;
        from.y = hit.point.y - skin;
        const Body* body = store_of<Body>(world).find(hit.entity);
        if (body != nullptr ? body->motion != Motion::fixed : store_of<Character>(world).find(hit.entity) != nullptr) {
            continue;
        }
        // What is above may be a low step, which the test for room would let pass.
        const bool is_covered = std::exchange(roof, hit.point.y) - hit.point.y < bake.clearance;
        if (is_covered || hit.normal.y < least_upright) {
            continue;
        }
        const Vec2 rise = glm::abs(gradient_of(hit.normal)) * cell_size / 2.0;
        const double bottom = rise.x + rise.y + bake.step_height + skin;
        const double height = std::max(bake.clearance - bottom, skin);
        const double side = cell_size * (1 - skin);
        const Result<bool> blocked =
            overlaps_static_body(world, hit.point + Vec3(0, bottom + height / 2, 0), {side, height, side});
        CAIRN_TRY(blocked);
        lowest = *blocked ? lowest : hit;
        // What lies under a terrain is buried.
        if (body == nullptr) {
            break;
        }
    }
    return lowest;
}

struct Baked {
    /// Row by row.
    std::vector<float> heights;
    std::vector<std::uint8_t> cuts;
};

/// Walls up the map's cells that have no footing.
Result<Baked> bake_map(World& world, const Floor& floor, const NavBake& bake, nav::Map& map) {
    Baked baked{std::vector<float>(map.costs.size()), std::vector<std::uint8_t>(map.costs.size())};
    std::vector<glm::vec2> gradients(map.costs.size());
    for (int index = 0; index < std::ssize(map.costs); ++index) {
        const glm::ivec2 place(index % map.width, index / map.width);
        const Vec3 top = floor.origin + Vec3(place.x * floor.cell_size, bake.size.y / 2, place.y * floor.cell_size);
        const Result<std::optional<RayHit>> footing = find_footing(world, top, floor.cell_size, bake);
        CAIRN_TRY(footing);
        if (!*footing) {
            map.costs[index] = 0;
            continue;
        }
        baked.heights[index] = static_cast<float>((*footing)->point.y - floor.origin.y);
        gradients[index] = gradient_of((*footing)->normal);
        // A ledge is a rise from the cell before that the slopes of the two do not account for.
        for (int axis = 0; axis < 2; ++axis) {
            const int before = index - (axis == 0 ? 1 : map.width);
            if (place[axis] == 0 || map.costs[before] == 0) {
                continue;
            }
            const auto [gentler, steeper] = std::minmax(gradients[before][axis], gradients[index][axis]);
            const double rise = baked.heights[index] - baked.heights[before];
            if (std::abs(rise - std::clamp(rise, gentler * floor.cell_size, steeper * floor.cell_size)) >
                bake.step_height + 1e-4) {
                baked.cuts[before] |= 1U << axis;
                baked.cuts[index] |= 1U << nav::opposite(axis);
            }
        }
    }
    return baked;
}

Result<nav::Map> open_map(const NavGrid& part) {
    if (!part.bake) {
        return fail("needs a `map`, or `bake = {{}}` to find the floor from static bodies and terrain");
    }
    const Vec2 sides = glm::max(glm::round(Vec2(part.bake->size.x, part.bake->size.z) / part.cell_size), 1.0);
    if (std::max(sides.x, sides.y) > Grid::longest_side) {
        return fail("a grid is at most {} cells a side, and bake.size over cell_size is {} by {}", Grid::longest_side,
                    sides.x, sides.y);
    }
    const glm::ivec2 cells(sides);
    return nav::Map{cells.x, cells.y, std::vector<std::uint8_t>(cells.x * cells.y, 1)};
}

} // namespace

Result<Floor> make_floor(World& world, Entity entity, const NavGrid& part) {
    Floor floor{.cell_size = part.cell_size};
    Result<nav::Map> map = part.map.is_nil() ? open_map(part) : read_map(world.assets, part.map, floor);
    CAIRN_TRY(map);
    floor.map_hash = hash_of(*map);
    floor.origin =
        world.transforms.world_position(entity) - Vec3(map->width - 1, 0, map->height - 1) * part.cell_size / 2.0;
    const Result<Baked> baked = part.bake ? bake_map(world, floor, *part.bake, *map) : Baked();
    CAIRN_TRY(baked);
    floor.crowd = std::make_unique<nav::Crowd>(Grid(map->width, map->height, map->costs, part.diagonals, baked->cuts));
    if (part.bake) {
        floor.headroom = part.bake->clearance;
        floor.heights.resize(floor.grid().cell_count());
        for (int row = 0; row < map->height; ++row) {
            std::copy_n(&baked->heights[row * map->width], map->width, &floor.heights[floor.grid().cell(0, row)]);
        }
    }
    return floor;
}

Status check_map(const MapFile& map) {
    CAIRN_TRY(map_of(map));
    return {};
}

bool watch_map(World& world, const NavGrid& part, Floor& floor) {
    if (part.map.is_nil()) {
        return true;
    }
    // A map that cannot be read, such as an image that was made in another run, leaves the saved one as the best there
    // is.
    const Result<nav::Map> map = read_map(world.assets, part.map, floor);
    return !map || hash_of(*map) == floor.map_hash;
}

void Floor::serialize(Archive& archive) {
    nav::Map map;
    std::vector<std::uint8_t> cuts;
    bool diagonals = false;
    if (!archive.reads()) {
        map = {grid().width(), grid().height()};
        diagonals = grid().diagonals();
        for (int row = 0; row < map.height; ++row) {
            for (int column = 0; column < map.width; ++column) {
                map.costs.push_back(grid().cost(grid().cell(column, row)));
                cuts.push_back(grid().cuts(grid().cell(column, row)));
            }
        }
    }
    archive(origin, cell_size, headroom, heights, in_motion, map_hash, map.width, map.height, map.costs, cuts,
            diagonals);
    if (!archive.expect(std::min(map.width, map.height) > 0 && std::max(map.width, map.height) <= Grid::longest_side &&
                        std::ssize(map.costs) == std::int64_t{map.width} * map.height &&
                        cuts.size() == map.costs.size() && std::ranges::max(map.costs) <= Grid::highest_cost &&
                        cell_size > 1e-6 && cell_size < 1e9)) {
        return;
    }
    if (archive.reads()) {
        crowd = std::make_unique<nav::Crowd>(Grid(map.width, map.height, map.costs, diagonals, cuts));
    }
    archive.expect(heights.empty() || std::ssize(heights) == grid().cell_count());
    archive(*crowd);
}

glm::ivec2 Floor::locate(const Vec3& point, int size) const {
    constexpr double beyond = 2 * Grid::largest_walker;
    const Vec2 exact = Vec2(point.x - origin.x, point.z - origin.z) / cell_size - (size - 1) / 2.0;
    // In this order, NaN is off the grid too.
    const auto within = [](double place, int side) {
        return std::min(side + beyond, std::max(-beyond, std::floor(place + 0.5)));
    };
    return {within(exact.x, grid().width()), within(exact.y, grid().height())};
}

Cell Floor::cell_at(const Vec3& point) const {
    const glm::ivec2 place = locate(point);
    return grid().contains(place.x, place.y) ? grid().cell(place.x, place.y) : nav::no_cell;
}

Cell Floor::spot_at(const Vec3& point, int size, int reach) const {
    const glm::ivec2 place = locate(point, size);
    return crowd->nearest_floor(place.x, place.y, size, reach + size / 2);
}

Result<int> Floor::size_for(double radius) const {
    for (int size = 1; size <= Grid::largest_walker; ++size) {
        if (radius <= largest_radius(size)) {
            return size;
        }
    }
    return fail("a radius of {} m is too large for cells of {} m: the most is {:.3g} m", radius, cell_size,
                largest_radius(Grid::largest_walker));
}

std::vector<Cell> Floor::cells_under(const Affine& box) const {
    const auto reach_along = [&](const Vec3& axis) {
        return std::abs(glm::dot(box[0], axis)) + std::abs(glm::dot(box[1], axis)) + std::abs(glm::dot(box[2], axis));
    };
    // So that a box that only meets a cell's edge leaves it free.
    const double half_cell = cell_size * 0.499;
    const Vec3 reach(reach_along({1, 0, 0}), reach_along({0, 1, 0}), reach_along({0, 0, 1}));
    const glm::ivec2 first = glm::max(locate(box[3] - reach), 0);
    const glm::ivec2 last = glm::min(locate(box[3] + reach), glm::ivec2(grid().width(), grid().height()) - 1);
    // Seen from above, the two are apart only if they are so across an edge of one of them.
    const auto across = [](const Vec3& edge) { return Vec3(edge.z, 0, -edge.x); };
    const std::array axes{Vec3(1, 0, 0), Vec3(0, 0, 1), across(box[0]), across(box[1]), across(box[2])};
    std::vector<Cell> cells;
    for (int y = first.y; y <= last.y; ++y) {
        for (int x = first.x; x <= last.x; ++x) {
            const Vec3 offset = box[3] - point_of(grid().cell(x, y));
            const auto overlaps = [&](const Vec3& axis) {
                return std::abs(glm::dot(offset, axis)) <=
                       reach_along(axis) + half_cell * (std::abs(axis.x) + std::abs(axis.z));
            };
            if (offset.y + reach.y > 0 && offset.y - reach.y < headroom && std::ranges::all_of(axes, overlaps)) {
                cells.push_back(grid().cell(x, y));
            }
        }
    }
    return cells;
}

} // namespace cairn
