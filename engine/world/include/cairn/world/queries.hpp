#pragma once

#include <cairn/world/world.hpp>

namespace cairn {

/// The living entities that have the part, in the order that they got it, shared ones first.
std::vector<Entity> owners_of(const PartStore& store);

struct NearFilter {
    std::optional<std::string> part;
    std::optional<std::string> tag;
    std::vector<Entity> ignore;

    static const Record& schema();
};

/// The living entities whose origin is within `radius` of `point`: nearest first, and oldest first among equals.
Result<std::vector<Entity>> find_near(World& world, const Vec3& point, double radius, const NearFilter& filter = {});

/// Call it once a tick, so that move reports do not pile up for the index behind `find_near` between queries.
void trim_query_index(World& world);

} // namespace cairn
