#pragma once

#include <cairn/terrain/relief.hpp>

namespace cairn {

/// How high the ground rises round an eye, of what has been met so far from near to far (Downs and others, 2001).
/// All is in grid space, and errs towards showing.
class Horizon {
public:
    explicit Horizon(const Vec3& eye) : eye_(eye), slopes_(bearings, -std::numeric_limits<float>::infinity()) {}

    /// Notes that the ground is at least this high all over those samples.
    void raise(const GridRect& samples, float height);
    /// Whether all that is over those samples, up to this height, is behind what was noted.
    bool hides(const GridRect& samples, float height) const;

private:
    static constexpr int bearings = 2048;

    /// A rectangle as the eye sees it from above. Bearings go on past a whole turn.
    struct Sector {
        double first;
        double last;
        double nearest;
        double farthest;
    };

    /// Nothing if the eye is over it.
    std::optional<Sector> sector_of(const GridRect& samples) const;

    Vec3 eye_;
    /// By bearing: any ray with less rise than this for each unit of distance has met the ground.
    std::vector<float> slopes_;
};

} // namespace cairn
