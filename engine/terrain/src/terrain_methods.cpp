// The methods that scripts can call on a Terrain.
#include <cairn/api/bounds.hpp>
#include <cairn/schema/field.hpp>
#include <cairn/terrain/scatter.hpp>
#include <cairn/world/native_part.hpp>

namespace cairn {
namespace {

/// The most samples that one call may read or write.
constexpr std::int64_t max_samples_per_call = 2049LL * 2049;

Result<std::optional<TerrainSurfacePoint>> point_at(const Self& self, double x, double z) {
    return terrain_surface(self.world, self.entity).transform([&](const TerrainSurface& surface) {
        return surface.point_at(x, z);
    });
}

Result<std::optional<double>> height_at(const Self& self, double x, double z) {
    return point_at(self, x, z).transform([](const auto& point) {
        return point ? std::optional(point->position.y) : std::nullopt;
    });
}

Result<std::optional<Vec3>> normal_at(const Self& self, double x, double z) {
    return point_at(self, x, z).transform([](const auto& point) {
        return point ? std::optional(point->normal) : std::nullopt;
    });
}

Result<Bounds> bounds(const Self& self) {
    return terrain_surface(self.world, self.entity).transform([](const TerrainSurface& surface) {
        const WorldBox box = surface.box_of(surface.height_field->root());
        return Bounds{box.centre - box.half_size, box.centre + box.half_size};
    });
}

Status check_count(const GridRect& area) {
    if (std::int64_t{area.size().x} * area.size().y > max_samples_per_call) {
        return fail("that is {} by {} samples, and the limit for one call is 2049 by 2049", area.size().x,
                    area.size().y);
    }
    return {};
}

/// Sets each sample to `height_of(column, row)`, in grid space. On an error, it changes nothing.
Status write_samples(HeightField& height_field, const GridRect& area, const auto& height_of) {
    if (area.empty()) {
        return {};
    }
    CAIRN_TRY(check_count(area));
    std::vector<float> heights;
    bool in_range = true;
    area.each([&](int x, int z) {
        const double height = height_of(x, z);
        in_range = in_range && std::abs(height) <= Heightmap::greatest_height;
        heights.push_back(in_range ? static_cast<float>(height) : 0);
    });
    if (!in_range) {
        return fail("a height would be more than {:.0f} m up or down", Heightmap::greatest_height);
    }
    height_field.write(area, heights);
    return {};
}

/// `change(height, outward)` gets a sample's world height and its distance as a fraction of the radius.
Status brush(const Self& self, const Vec3& point, double radius, const auto& change) {
    if (radius <= 0) {
        return fail("radius: must be more than 0, got {}", radius);
    }
    Result<TerrainSurface> surface = terrain_surface(self.world, self.entity);
    CAIRN_TRY(surface);
    const TerrainPlacement& placement = surface->placement;
    return write_samples(*surface->height_field, surface->samples_near(point, radius), [&](int x, int z) {
        const double height = surface->height_field->at(x, z);
        const Vec3 place = placement.to_world({x, height, z});
        const double outward = std::hypot(place.x - point.x, place.z - point.z) / radius;
        return outward < 1 ? (change(place.y, outward) - placement.centre.y) / placement.step.y : height;
    });
}

Status raise(const Self& self, const Vec3& point, double radius, double metres) {
    return brush(self, point, radius, [&](double height, double outward) {
        return height + metres * (1 - glm::smoothstep(0.0, 1.0, outward));
    });
}

Status flatten(const Self& self, const Vec3& point, double radius, std::optional<double> margin) {
    const double edge = margin.value_or(radius / 2);
    if (radius < 0 || edge < 0) {
        return fail("the radius and the margin cannot be negative, got {} and {}", radius, edge);
    }
    const double level = radius / (radius + edge);
    return brush(self, point, radius + edge, [&](double height, double outward) {
        return glm::mix(point.y, height, outward <= level ? 0 : glm::smoothstep(level, 1.0, outward));
    });
}

Result<GridRect> area_of(const HeightField& height_field, int column, int row, int columns, std::int64_t rows) {
    const glm::ivec2 size = height_field.samples().size();
    if (column < 0 || row < 0 || columns < 1 || rows < 1 || columns > size.x - column || rows > size.y - row) {
        return fail("{} by {} samples from column {} and row {} are not within the terrain's {} by {}, counted from 0",
                    columns, rows, column, row, size.x, size.y);
    }
    const GridRect area{{column, row}, {column + columns - 1, row + rows - 1}};
    return check_count(area).transform([&] { return area; });
}

Result<std::vector<double>> get_heights(const Self& self, int column, int row, int columns, int rows) {
    Result<TerrainSurface> surface = terrain_surface(self.world, self.entity);
    CAIRN_TRY(surface);
    return area_of(*surface->height_field, column, row, columns, rows).transform([&](const GridRect& area) {
        std::vector<double> heights;
        area.each([&](int x, int z) { heights.push_back(surface->height_field->at(x, z)); });
        return heights;
    });
}

Status set_heights(const Self& self, int column, int row, int columns, const std::vector<double>& heights) {
    if (columns < 1 || heights.size() % columns != 0) {
        return fail("{} heights are no whole number of rows of {}", heights.size(), columns);
    }
    Result<TerrainSurface> surface = terrain_surface(self.world, self.entity);
    CAIRN_TRY(surface);
    Result<GridRect> area = area_of(*surface->height_field, column, row, columns, std::ssize(heights) / columns);
    CAIRN_TRY(area);
    return write_samples(*surface->height_field, *area,
                         [&](int x, int z) { return heights[(z - row) * columns + x - column]; });
}

Result<Vec3> sample_position(const Self& self, int column, int row) {
    Result<TerrainSurface> surface = terrain_surface(self.world, self.entity);
    CAIRN_TRY(surface);
    CAIRN_TRY(area_of(*surface->height_field, column, row, 1, 1));
    return surface->placement.to_world({column, surface->height_field->at(column, row), row});
}

Result<std::vector<Scattered>> scattered(const Self& self, int number, const Vec3& point, double radius) {
    const Terrain& terrain = part_of<Terrain>(self);
    if (number < 1 || std::cmp_greater(number, terrain.scatter.size())) {
        return fail("the terrain has {} in its `scatter`, so there is no number {}", terrain.scatter.size(), number);
    }
    if (const double farthest = Scatter::max_spacings * terrain.scatter[number - 1].spacing; radius > farthest) {
        return fail("radius: it is at most {} spacings, which is {} m, got {}", Scatter::max_spacings, farthest,
                    radius);
    }
    Result<TerrainSurface> surface = terrain_surface(self.world, self.entity);
    CAIRN_TRY(surface);
    const Scatterer scatterer(terrain, *surface, number - 1);
    std::vector<Scattered> copies;
    scatterer.plots_near(point, radius).each([&](int x, int z) { scatterer.fill({x, z}, copies); });
    std::erase_if(copies, [&](const Scattered& copy) {
        return std::hypot(copy.position.x - point.x, copy.position.z - point.z) > radius;
    });
    return copies;
}

} // namespace

std::vector<Function> Terrain::methods() {
    using enum Effect;
    return {
        function<height_at>("height_at", {"x", "z"}, reads, "The ground's world height there, or nil past its edge."),
        function<normal_at>("normal_at", {"x", "z"}, reads, "The normal of the triangle there, or nil past its edge."),
        getter<bounds>("bounds", "In world space, with any edits."),
        function<raise>("raise", {"point", "radius", "metres"}, writes,
                        "Makes a smooth mound around a point in the world, or with negative metres a hollow."),
        function<flatten>(
            "flatten", {"point", "radius", "margin"}, writes,
            "Levels a circle at the point's height, easing back over the margin (half the radius if nil)."),
        function<get_heights>("get_heights", {"column", "row", "columns", "rows"}, reads,
                              "A block of samples, counted from 0, row by row and before the entity's transform."),
        function<set_heights>("set_heights", {"column", "row", "columns", "heights"}, writes,
                              "Writes a block of samples, laid out as `get_heights` returns it."),
        function<sample_position>("sample_position", {"column", "row"}, reads, "Where a sample is in the world."),
        function<scattered>("scattered", {"number", "point", "radius"}, reads,
                            "The copies of one of `scatter`, counted from 1, that are within the radius on the map."),
    };
}

} // namespace cairn
