#include <cairn/terrain/scatter.hpp>

#include <cairn/schema/field.hpp>
#include <cairn/terrain/noise.hpp>

#include <numbers>

namespace cairn {
namespace {

bool is_within(double value, const Vec2& range) {
    return value >= range.x && value <= range.y;
}

} // namespace

Scatterer::Scatterer(const Terrain& terrain, const TerrainSurface& surface, std::size_t index)
    : rule_(terrain.scatter[index]), surface_(surface),
      heights_(rule_.heights.value_or(Vec2(terrain.sea_level ? *terrain.sea_level + 1e-3 : -INFINITY, INFINITY))),
      seed_(lattice_bits(index, rule_.seed, 1)) {}

GridRect Scatterer::plots_near(const Vec3& point, double radius) const {
    const TerrainPlacement& placement = surface_.placement;
    const Vec3 own = placement.rotate_to_local(point - placement.centre);
    const Vec3 half = placement.middle * placement.step;
    const Vec2 low = glm::max(Vec2(own.x, own.z) - radius, -Vec2(half.x, half.z));
    const Vec2 high = glm::min(Vec2(own.x, own.z) + radius, Vec2(half.x, half.z));
    if (!(low.x <= high.x && low.y <= high.y)) {
        return {};
    }
    const auto plot_of = [&](const Vec2& place) {
        return glm::ivec2(glm::clamp(glm::floor(place / (rule_.spacing * plot_side)), -1e8, 1e8));
    };
    return {plot_of(low), plot_of(high)};
}

GridRect Scatterer::samples_under(glm::ivec2 plot) const {
    const TerrainPlacement& placement = surface_.placement;
    const auto sample_at = [&](glm::ivec2 corner) {
        const Vec2 grid = Vec2(corner) * (rule_.spacing * plot_side) / Vec2(placement.step.x, placement.step.z);
        return glm::ivec2(glm::clamp(grid + Vec2(placement.middle.x, placement.middle.z), -1e6, 1e6));
    };
    return {sample_at(plot), sample_at(plot + 1) + 1};
}

void Scatterer::fill(glm::ivec2 plot, std::vector<Scattered>& copies) const {
    const TerrainPlacement& placement = surface_.placement;
    const Vec2 upright(std::cos(glm::radians(rule_.slopes_degrees.y)), std::cos(glm::radians(rule_.slopes_degrees.x)));
    GridRect{plot * plot_side, plot * plot_side + plot_side - 1}.each([&](int x, int z) {
        Random random{lattice_bits(x, z, seed_)};
        const double along_x = random.next();
        const Vec2 own = (Vec2(x, z) + 0.1 + 0.8 * Vec2(along_x, random.next())) * rule_.spacing;
        if (rule_.coverage < 1) {
            // The noise has a nearly normal distribution, which tanh makes nearly uniform from 0 to 1.
            const double clump = 0.5 + 0.5 * std::tanh(2.6 * gradient_noise(own / rule_.clump_size, seed_).value);
            const double fray = std::min({0.3, rule_.coverage, 1 - rule_.coverage});
            if (clump + fray * (2 * random.next() - 1) >= rule_.coverage) {
                return;
            }
        }
        const Vec3 place = placement.centre + placement.rotate_to_world({own.x, 0, own.y});
        const std::optional<TerrainSurfacePoint> point = surface_.point_at(place.x, place.z);
        if (!point || !is_within(point->position.y - placement.centre.y, heights_) ||
            !is_within(point->normal.y, upright)) {
            return;
        }
        constexpr Vec3 up(0, 1, 0);
        const Quat spin = placement.rotation() * glm::angleAxis(2 * std::numbers::pi * random.next(), up);
        const Quat tilt(up, glm::normalize(glm::mix(up, point->normal, rule_.lean)));
        copies.push_back({point->position, tilt * spin, glm::mix(rule_.scale.x, rule_.scale.y, random.next())});
    });
}

const Record& Scattered::schema() {
    static const Record record{
        "Scattered",
        "One copy of a scattered model.",
        {
            field<&Scattered::position>("position", "On the ground, in world space."),
            field<&Scattered::rotation>("rotation", "In world space."),
            field<&Scattered::scale>("scale", "Along every axis."),
        },
    };
    return record;
}

} // namespace cairn
