#pragma once

#include <cairn/terrain/height_field.hpp>

namespace cairn {

/// An occlusion horizon (Downs and others, 2001): how high the terrain visited so far, from near to far, rises around
/// the eye. It works in grid space, and is conservative: it never hides what is visible.
class Horizon {
public:
    explicit Horizon(const Vec3& eye) : eye_(eye), slopes_(bearings, -std::numeric_limits<float>::infinity()) {}

    /// Records that the terrain is at least this high over all of those samples.
    void raise(const GridRect& samples, float height);
    /// Whether everything over those samples, up to this height, is behind the horizon.
    bool hides(const GridRect& samples, float height) const;

private:
    static constexpr int bearings = 2048;

    /// The range of bearings and distances that a rectangle covers from the eye. Bearings may exceed a whole turn.
    struct Sector {
        double first;
        double last;
        double nearest;
        double farthest;
    };

    /// Empty if the eye is over the rectangle.
    std::optional<Sector> sector_of(const GridRect& samples) const;

    Vec3 eye_;
    /// For each bearing: a ray with a smaller slope than this has hit the terrain.
    std::vector<float> slopes_;
};

} // namespace cairn
