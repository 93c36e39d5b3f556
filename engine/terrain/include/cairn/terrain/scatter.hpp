#pragma once

#include <cairn/terrain/terrain.hpp>

namespace cairn {

/// One copy of a scattered model, in world space.
struct Scattered {
    Vec3 position{0};
    Quat rotation = no_rotation;
    double scale = 1;

    static const Record& schema();
};

/// Generates the copies for one entry of a terrain's `scatter`, a plot at a time, without storing them. A plot is a
/// square of sites. Each site has one copy or none, regardless of which other plots are generated.
class Scatterer {
public:
    static constexpr int plot_side = 16;

    /// Holds references to `terrain` and `surface`.
    Scatterer(const Terrain& terrain, const TerrainSurface& surface, std::size_t index);

    GridRect plots_near(const Vec3& point, double radius) const;
    /// The samples that the copies in a plot depend on.
    GridRect samples_under(glm::ivec2 plot) const;
    void fill(glm::ivec2 plot, std::vector<Scattered>& copies) const;

private:
    const Scatter& rule_;
    const TerrainSurface& surface_;
    Vec2 heights_;
    std::uint32_t seed_;
};

} // namespace cairn
