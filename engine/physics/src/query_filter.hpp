#pragma once

#include "layers.hpp"
#include "terrain_shape.hpp"

#include <Jolt/Physics/Body/Body.h>
#include <Jolt/Physics/Body/BodyFilter.h>

namespace cairn {

/// Checks a query's place and direction, and gives the distance to search along.
Result<double> checked_reach(const Vec3& origin, const Vec3& direction, double distance);

/// What a query may find. It passes over terrains' bodies, since queries meet a terrain as it is now, and not as it was
/// at the last step.
class QueryFilter final : public JPH::BodyFilter {
public:
    QueryFilter(const World& world, const QueryOptions& options) : world_(world), options_(options) {}

    /// Before any use: looks up the layers, and brings the bodies to their entities.
    Status prepare();

    bool admits(Entity entity, int layer) const;

    bool ShouldCollideLocked(const JPH::Body& body) const override {
        return body.GetShape()->GetSubType() != terrain_type &&
               (options_.triggers || tree_of(body.GetObjectLayer()) != BodyTree::triggers) &&
               admits(entity_of(body), named_layer_of(body.GetObjectLayer()));
    }

private:
    const World& world_;
    const QueryOptions& options_;
    std::uint64_t layers_ = ~std::uint64_t{0};
};

} // namespace cairn
