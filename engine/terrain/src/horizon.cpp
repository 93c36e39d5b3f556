#include "horizon.hpp"

namespace cairn {

std::optional<Horizon::Sector> Horizon::sector_of(const GridRect& samples) const {
    const Vec2 low = Vec2(samples.first) - Vec2(eye_.x, eye_.z);
    const Vec2 high = Vec2(samples.last) - Vec2(eye_.x, eye_.z);
    const double nearest = glm::length(glm::clamp(Vec2(0), low, high));
    if (!(nearest > 0.5)) {
        return std::nullopt;
    }
    Sector sector{2 * bearings, 0, nearest, glm::length(glm::max(glm::abs(low), glm::abs(high)))};
    for (const Vec2& corner : {low, high, Vec2(low.x, high.y), Vec2(high.x, low.y)}) {
        // Any measure that grows with the angle will do. This one goes from 0 to 4, starting at +X.
        const double along = corner.x / (std::abs(corner.x) + std::abs(corner.y));
        const double quarters = corner.y < 0 ? 3 + along : 1 - along + (low.x > 0 && low.y < 0 ? 4 : 0);
        sector.first = std::min(sector.first, quarters * bearings / 4);
        sector.last = std::max(sector.last, quarters * bearings / 4);
    }
    return sector;
}

void Horizon::raise(const GridRect& samples, float height) {
    if (const std::optional<Sector> sector = sector_of(samples)) {
        const double rise = height - eye_.y;
        const auto slope = static_cast<float>(rise / (rise > 0 ? sector->farthest : sector->nearest));
        for (auto bearing = static_cast<int>(std::ceil(sector->first)); bearing + 1 <= sector->last; ++bearing) {
            slopes_[bearing % bearings] = std::max(slopes_[bearing % bearings], slope);
        }
    }
}

bool Horizon::hides(const GridRect& samples, float height) const {
    const std::optional<Sector> sector = sector_of(samples);
    if (!sector) {
        return false;
    }
    const double rise = height - eye_.y;
    const auto slope = static_cast<float>(rise / (rise > 0 ? sector->nearest : sector->farthest));
    for (auto bearing = static_cast<int>(sector->first); bearing <= sector->last; ++bearing) {
        if (slope >= slopes_[bearing % bearings]) {
            return false;
        }
    }
    return true;
}

} // namespace cairn
