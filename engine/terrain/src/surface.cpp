#include <cairn/terrain/surface.hpp>

namespace cairn {

std::optional<TerrainSurfacePoint> TerrainSurface::point_at(double x, double z) const {
    const Vec3 grid = placement.to_grid({x, 0, z});
    return height_field->facet_at({grid.x, grid.z}).transform([&](const Facet& facet) {
        return TerrainSurfacePoint{{x, placement.centre.y + facet.height * placement.step.y, z},
                                   placement.normal_of(facet.slope)};
    });
}

std::optional<TerrainSurfacePoint> TerrainSurface::cast(const Vec3& origin, const Vec3& direction,
                                                        double distance) const {
    return cast_ray(*height_field, placement.to_grid(origin), placement.rotate_to_local(direction) / placement.step,
                    distance)
        .transform([&](const HeightFieldHit& hit) {
            return TerrainSurfacePoint{origin + direction * hit.along, placement.normal_of(hit.slope)};
        });
}

WorldBox TerrainSurface::box_of(const GridRect& samples, const HeightSpan& heights) const {
    const Vec3 low(samples.first.x, heights.low, samples.first.y);
    const Vec3 high(samples.last.x, heights.high, samples.last.y);
    const Vec3 half = (high - low) / 2.0 * placement.step;
    const Vec2 turn = glm::abs(placement.heading);
    return {placement.to_world((low + high) / 2.0),
            {turn.x * half.x + turn.y * half.z, half.y, turn.y * half.x + turn.x * half.z}};
}

GridRect TerrainSurface::samples_near(const Vec3& point, double radius) const {
    const Vec3 grid = placement.to_grid(point);
    const Vec2 centre(grid.x, grid.z);
    const Vec2 reach = radius / Vec2(placement.step.x, placement.step.z);
    const Vec2 last(height_field->samples().last);
    return {glm::clamp(glm::ceil(centre - reach), Vec2(0), last + 1.0),
            glm::clamp(glm::floor(centre + reach), Vec2(-1), last)};
}

} // namespace cairn
