#include "strokes.hpp"

#include "brushes.hpp"
#include "merge_edits.hpp"
#include "paths.hpp"

#include <cairn/terrain/busy.hpp>

#include <algorithm>
#include <charconv>

namespace cairn {
namespace {

Value layer_named(const std::string& name) {
    int number = 0;
    const char* end = name.data() + name.size();
    return !name.empty() && std::from_chars(name.data(), end, number).ptr == end ? Value(number) : Value(name);
}

Status dab(const Self& self, const TerrainStroke& stroke, const Vec3& point) {
    switch (stroke.brush) {
    case StrokeBrush::raise:
        return raise(self, point, stroke.radius, stroke.amount);
    case StrokeBrush::flatten:
        return flatten(self, point, stroke.radius, std::nullopt);
    case StrokeBrush::paint:
        return paint(self, point, stroke.radius, layer_named(stroke.layer), stroke.amount);
    case StrokeBrush::hole:
        return set_hole(self, point, stroke.radius, true);
    case StrokeBrush::clear:
        return clear_scatter(self, point, stroke.radius, true);
    default:
        CAIRN_TRY(set_hole(self, point, stroke.radius, false));
        return clear_scatter(self, point, stroke.radius, false);
    }
}

Status draw_stroke(const Self& self, const TerrainStroke& stroke, std::size_t first_point) {
    std::vector<Vec3> points;
    for (const Vec3& point : std::span(stroke.points).subspan(first_point)) {
        points.emplace_back(self.world.transforms.world(self.entity) * glm::dvec4(point, 1));
    }
    if (stroke.brush == StrokeBrush::path) {
        return points.size() < 2 ? Status()
                                 : add_path(self, points, PathOptions{2 * stroke.radius}).transform([](auto&&) {});
    }
    for (const Vec3& point : points) {
        CAIRN_TRY(dab(self, stroke, point));
    }
    return {};
}

/// Whether a stroke is another with more points.
bool continues(const TerrainStroke& longer, const TerrainStroke& shorter) {
    TerrainStroke start = longer;
    start.points.resize(std::min(longer.points.size(), shorter.points.size()));
    return start == shorter && longer.brush != StrokeBrush::path;
}

Status draw_from(const Self& self, std::span<const TerrainStroke> strokes, std::size_t index, std::size_t first_point) {
    for (; index < strokes.size(); ++index) {
        if (Status drawn = draw_stroke(self, strokes[index], std::exchange(first_point, 0)); !drawn) {
            return in_field(std::move(drawn.error()), fmt("[{}]", index + 1));
        }
    }
    return {};
}

/// What play has done to the ground stays.
Status redraw_all(const Self& self, Terrain& terrain, std::span<const TerrainStroke> old,
                  std::span<const TerrainStroke> fresh) {
    HeightField& field = *terrain.height_field;
    const auto edits_of = [&](std::span<const TerrainStroke> strokes) {
        return field.set_edits({}).and_then([&] { return draw_from(self, strokes, 0, 0); }).transform([&] {
            return field.shared_edits();
        });
    };
    const std::shared_ptr<const HeightEdits> played = field.shared_edits();
    // The editor's world never ticks, so there the strokes are drawn only once. Old strokes that can no longer be
    // drawn, as their layer is gone, count as play's.
    const std::shared_ptr<const HeightEdits> before =
        self.world.tick > 0 ? edits_of(old).value_or(std::make_shared<HeightEdits>(played->last)) : played;
    const Result<std::shared_ptr<const HeightEdits>> after = edits_of(fresh);
    CAIRN_TRY(after);
    return before->hash == played->hash ? Status()
                                        : field.share_edits(merge_edits(field.map(), *before, *played, **after));
}

/// Goes from one list of strokes to another.
Status redraw(const Self& self, Terrain& terrain, std::span<const TerrainStroke> old,
              std::span<const TerrainStroke> fresh) {
    const std::size_t index = std::ranges::mismatch(old, fresh).in1 - old.begin();
    std::size_t first_point = 0;
    if (index + 1 == old.size() && index < fresh.size() && continues(fresh[index], old[index])) {
        first_point = old[index].points.size();
    } else if (index < old.size()) {
        return redraw_all(self, terrain, old, fresh);
    }
    return draw_from(self, fresh, index, first_point);
}

/// Refuses at once what would take over a minute.
Status check_work(const Self& self, const Terrain& terrain) {
    constexpr double max_samples = 5e8;
    const Result<TerrainSurface> surface = terrain_surface(self.world, self.entity);
    CAIRN_TRY(surface);
    const Vec2 whole(terrain.heightmap->width, terrain.heightmap->height);
    double samples = 0;
    for (const TerrainStroke& stroke : terrain.strokes) {
        const Vec2 across =
            glm::min(2 * stroke.radius / Vec2(surface->placement.step.x, surface->placement.step.z), whole);
        samples += across.x * across.y * static_cast<double>(stroke.points.size());
        if (samples > max_samples) {
            return in_field(fail("with {} points of radius {} m, the strokes change samples over {:.0f} times",
                                 stroke.points.size(), stroke.radius, max_samples)
                                .error(),
                            fmt("[{}]", &stroke - terrain.strokes.data() + 1));
        }
    }
    return {};
}

} // namespace

Status draw_strokes(const Self& self, Terrain& terrain) {
    constexpr std::size_t max_points = 500'000;
    std::size_t points = 0;
    for (const TerrainStroke& stroke : terrain.strokes) {
        points += stroke.points.size();
    }
    if (points > max_points) {
        return fail("they have {} points, and the limit is {}: put the shape into the heightmap", points, max_points);
    }
    CAIRN_TRY(points > 0 ? check_work(self, terrain) : Status());
    const BusyScope busy(self.world);
    const auto edits = terrain.height_field->shared_edits();
    Status drawn = redraw(self, terrain, terrain.drawn_strokes, terrain.strokes);
    if (drawn) {
        terrain.drawn_strokes = terrain.strokes;
    } else {
        CAIRN_TRY(terrain.height_field->share_edits(edits));
    }
    return drawn;
}

} // namespace cairn
