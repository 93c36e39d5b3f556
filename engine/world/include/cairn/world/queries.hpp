#pragma once

#include <cairn/world/world.hpp>

namespace cairn {

/// The living entities that have the part, in the order that they got it.
std::vector<Entity> owners_of(const PartStore& store);

struct NearFilter {
    std::optional<std::string> part;
    std::optional<std::string> tag;
    std::vector<Entity> ignore;

    static const Record& schema();
};

/// The living entities whose origin is within `radius` of `point`: nearest first, and oldest first among equals.
Result<std::vector<Entity>> find_near(World& world, const Vec3& point, double radius, const NearFilter& filter = {});

/// Keeps the index behind `find_near` from piling up reports while no one asks. Once a tick.
void tidy_queries(World& world);

} // namespace cairn
