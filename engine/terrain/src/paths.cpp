// Roads, paths and river beds along a curve.
#include "paths.hpp"

#include "brushes.hpp"

#include <cairn/schema/field.hpp>
#include <cairn/world/native_part.hpp>

namespace cairn {
namespace {

/// The most fine samples that one path may reach.
constexpr double max_path_samples = 3e7;
/// Each point is tested against all the samples round it.
constexpr double max_path_work = 1e9;

Vec2 on_map(const Vec3& point) {
    return {point.x, point.z};
}

/// A cubic Hermite curve through the points, with its tangents scaled to each stretch so that it makes no loops.
std::vector<Vec3> curve_through(std::span<const Vec3> points, double step) {
    const auto direction_at = [&](std::size_t index) {
        const Vec3 span = points[std::min(index + 1, points.size() - 1)] - points[std::max<std::size_t>(index, 1) - 1];
        return glm::length(on_map(span)) > 0 ? span / glm::length(on_map(span)) : Vec3(0);
    };
    std::vector line{points.front()};
    for (std::size_t index = 0; index + 1 < points.size(); ++index) {
        const double length = glm::distance(on_map(points[index]), on_map(points[index + 1]));
        const auto count = static_cast<int>(std::ceil(length / step));
        for (int part = 1; part <= count; ++part) {
            const double t = static_cast<double>(part) / count;
            line.push_back(glm::mix(points[index], points[index + 1], t * t * (3 - 2 * t)) +
                           length * t * (1 - t) * ((1 - t) * direction_at(index) - t * direction_at(index + 1)));
        }
    }
    return line;
}

/// Its ends keep their heights, so that it meets the ground there.
void smooth_heights(std::vector<Vec3>& line, std::ptrdiff_t reach) {
    std::vector<double> sums{0};
    for (const Vec3& point : line) {
        sums.push_back(sums.back() + point.y);
    }
    for (std::ptrdiff_t index = 0; index < std::ssize(line); ++index) {
        const std::ptrdiff_t half = std::min({reach, index, std::ssize(line) - 1 - index});
        line[index].y = (sums[index + half + 1] - sums[index - half]) / static_cast<double>(2 * half + 1);
    }
}

/// The mean of the highest line that only cuts and the lowest that only fills.
void limit_slope(std::vector<Vec3>& line, double slope) {
    std::array bounds{line, line};
    for (const auto& [bound, side] : {std::pair(bounds.data(), 1.0), std::pair(&bounds[1], -1.0)}) {
        for (int pass = 0; pass < 2; ++pass, std::ranges::reverse(*bound)) {
            for (std::size_t index = 1; index < line.size(); ++index) {
                Vec3& point = (*bound)[index];
                const Vec3& before = (*bound)[index - 1];
                point.y = side * std::min(side * point.y,
                                          side * before.y + slope * glm::distance(on_map(point), on_map(before)));
            }
        }
    }
    for (std::size_t index = 0; index < line.size(); ++index) {
        line[index].y = (bounds[0][index].y + bounds[1][index].y) / 2;
    }
}

void set_profile(std::vector<Vec3>& line, const TerrainSurface& surface, const PathOptions& options, double step) {
    const auto reach = static_cast<std::ptrdiff_t>(options.smoothing / step / 2);
    if (options.on_ground) {
        // Past the edge and over a hole, it keeps its last height.
        double height = line.front().y;
        for (Vec3& point : line) {
            const std::optional ground = surface.point_at(point.x, point.z);
            point.y = height = ground ? ground->position.y : height;
        }
        smooth_heights(line, options.grade ? reach : 0);
    }
    if (options.max_slope_degrees) {
        limit_slope(line, std::tan(glm::radians(*options.max_slope_degrees)));
    }
    const auto cut_rises = [&] {
        for (std::size_t index = 1; index < line.size() && options.downhill; ++index) {
            line[index].y = std::min(line[index].y, line[index - 1].y);
        }
    };
    cut_rises();
    smooth_heights(line, options.on_ground && options.grade ? reach / 2 : 0);
    // Smoothing rounds.
    cut_rises();
}

/// The point of a stretch that is nearest on the map.
Vec3 nearest_on_stretch(const Vec3& from, const Vec3& to, const Vec2& place) {
    const Vec2 span = on_map(to - from);
    return glm::mix(from, to,
                    std::clamp(glm::dot(place - on_map(from), span) / std::max(glm::dot(span, span), 1e-12), 0.0, 1.0));
}

class PathCarver {
public:
    PathCarver(const TerrainSurface& surface, const PathOptions& options, std::optional<std::size_t> layer)
        : surface_(surface), options_(options), layer_(layer), cell_(surface.fine_cell_size()),
          // Every triangle that the path crosses is level across it.
          level_(options.width / 2 + (options.depth > 0 ? 0 : cell_)),
          reach_(level_ + options.margin.value_or(options.width)) {}

    double reach() const { return reach_; }

    void carve(std::span<const Vec3> line) const {
        // For each tile of the fine grid, the stretches that reach it.
        std::map<std::uint64_t, std::vector<std::size_t>> stretches;
        for (std::size_t index = 0; index + 1 < line.size(); ++index) {
            const GridRect area = surface_.fine_samples_near(
                line[index], reach_ + cell_ + glm::distance(on_map(line[index]), on_map(line[index + 1])));
            if (!area.empty()) {
                GridRect{area.first / FineTile::side, area.last / FineTile::side}.each(
                    [&](int x, int z) { stretches[FineEdits::key_of({x, z})].push_back(index); });
            }
        }
        HeightField& field = *surface_.height_field;
        for (const auto& [key, indices] : stretches) {
            field.edit_finely(FineEdits::samples_of(key).within(field.fine_samples()),
                              [&](glm::ivec2 at, FineSample& sample) {
                                  const Vec2 place = on_map(surface_.fine_to_world(at, 0));
                                  std::pair<double, double> nearest(INFINITY, 0);
                                  for (const std::size_t index : indices) {
                                      const Vec3 point = nearest_on_stretch(line[index], line[index + 1], place);
                                      nearest = std::min(nearest, {glm::distance(on_map(point), place), point.y});
                                  }
                                  edit(at, sample, nearest.first, nearest.second);
                              });
        }
    }

private:
    /// `height` is the centre line's, and `away` the distance from it.
    void edit(glm::ivec2 at, FineSample& sample, double away, double height) const {
        const double half = options_.width / 2;
        if (options_.grade && away < reach_) {
            const double across = std::min(away / half, 1.0);
            const double bed = height - options_.depth * (1 - across * across);
            const double wanted = (bed - surface_.placement.centre.y) / surface_.placement.step.y -
                                  surface_.height_field->unlifted_at(at);
            sample.lift = static_cast<float>(
                glm::mix<double>(wanted, sample.lift, away <= level_ ? 0 : glm::smoothstep(level_, reach_, away)));
        }
        if (layer_ && away < half + cell_) {
            add_paint(sample.paint, layer_, std::min((half + cell_ - away) / (2 * cell_), 1.0));
        }
        sample.is_cleared = sample.is_cleared || (options_.clear && away < half + 0.71 * cell_);
    }

    const TerrainSurface& surface_;
    const PathOptions& options_;
    std::optional<std::size_t> layer_;
    double cell_;
    /// The distances from the centre line to where the margin starts, and ends.
    double level_;
    double reach_;
};

Result<std::optional<std::size_t>> layer_for(const Terrain& terrain, const TerrainSurface& surface,
                                             const PathOptions& options) {
    if (options.layer == Value(false)) {
        return std::nullopt;
    }
    const Result<std::size_t> layer =
        find_layer(terrain, surface, options.layer.value_or(options.depth > 0 ? "sand" : "road"));
    if (!layer && options.layer) {
        return in_field(layer.error(), "options.layer");
    }
    return layer ? std::optional(*layer) : std::nullopt;
}

} // namespace

Result<std::vector<Vec3>> add_path(const Self& self, const std::vector<Vec3>& points,
                                   std::optional<PathOptions> given) {
    const PathOptions options = std::move(given).value_or(PathOptions());
    const Result<TerrainSurface> surface = terrain_surface(self.world, self.entity);
    CAIRN_TRY(surface);
    const Result<std::optional<std::size_t>> layer = layer_for(part_of<Terrain>(self), *surface, options);
    CAIRN_TRY(layer);
    double length = 0;
    for (std::size_t index = 0; index < points.size(); ++index) {
        length += glm::distance(on_map(points[index]), on_map(points[std::max<std::size_t>(index, 1) - 1]));
        if (!(std::abs(points[index].y - surface->placement.centre.y) <
              Heightmap::greatest_height / 2 * surface->placement.step.y)) {
            return fail("points[{}]: {} is too far above or below the terrain", index + 1, describe(points[index]));
        }
    }
    if (length == 0) {
        return fail("points: it needs two that are apart on the map");
    }
    const PathCarver carver(*surface, options, *layer);
    const double cell = surface->fine_cell_size();
    const double across = 2 * carver.reach() / cell;
    if (!((length / cell + across) * across < max_path_samples)) {
        return fail("{:.0f} m by {:.0f} m is too much for one call, which takes {:.0f} samples: make it in pieces",
                    length, 2 * carver.reach(), max_path_samples);
    }
    if (static_cast<double>(points.size()) * across * across > max_path_work) {
        return fail("{} points are too many for a path that is {:.0f} m wide with its margins: the limit is {:.0f}",
                    points.size(), 2 * carver.reach(), max_path_work / (across * across));
    }
    const double step = std::max({2 * cell, options.width / 2, carver.reach() / 8});
    std::vector<Vec3> line = curve_through(points, step);
    set_profile(line, *surface, options, step);
    carver.carve(line);
    return line;
}

const Record& PathOptions::schema() {
    static const Record record{
        "PathOptions",
        "How `Terrain:add_path` changes the ground.",
        {
            field<&PathOptions::width>("width", "Of the level part, or from bank to bank.",
                                       {.unit = "m", .range = Range{0.05, 1000}}),
            field<&PathOptions::margin>("margin",
                                        "On each side, in which it eases back to the ground. Its width if nil.",
                                        {.unit = "m", .range = Range{0, 1000}}),
            field<&PathOptions::layer>("layer", "The name or number of the layer to paint, or false for none. If nil, "
                                                "any that is called `road`, or with a depth `sand`."),
            field<&PathOptions::depth>("depth", "Of a rounded bed, below the centre line.",
                                       {.unit = "m", .range = Range{0, 1000}}),
            field<&PathOptions::smoothing>("smoothing",
                                           "The length over which the ground's ups and downs are averaged.",
                                           {.unit = "m", .range = Range{0, 1e5}}),
            field<&PathOptions::max_slope_degrees>("max_slope_degrees", "It cuts and fills to be no steeper.",
                                                   {.range = Range{0, 80}}),
            field<&PathOptions::downhill>("downhill", "Whether it cuts through every rise, as a river must."),
            field<&PathOptions::on_ground>("on_ground", "If false, it takes its heights from the points."),
            field<&PathOptions::grade>("grade", "If false, the ground keeps its shape."),
            field<&PathOptions::clear>("clear", "Whether it keeps every `scatter` off."),
        },
    };
    return record;
}

} // namespace cairn
