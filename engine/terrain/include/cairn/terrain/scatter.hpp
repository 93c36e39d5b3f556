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

/// One of a terrain's `scatter`, worked out a plot at a time and never stored. A plot is a square of sites, each of
/// which has one copy or none, whatever else has been asked for.
class Scatterer {
public:
    static constexpr int plot_side = 16;

    /// It keeps references to both.
    Scatterer(const Terrain& terrain, const Ground& ground, std::size_t index);

    GridRect plots_near(const Vec3& point, double radius) const;
    /// Those that the copies in a plot depend on.
    GridRect samples_under(glm::ivec2 plot) const;
    void fill(glm::ivec2 plot, std::vector<Scattered>& copies) const;

private:
    const Scatter& rule_;
    const Ground& ground_;
    Vec2 heights_;
    std::uint32_t seed_;
};

} // namespace cairn
