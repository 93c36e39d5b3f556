#pragma once

#include "jolt/layers.hpp"
#include "shapes/terrain_shape.hpp"

#include <Jolt/Physics/Body/Body.h>
#include <Jolt/Physics/Body/BodyFilter.h>

namespace cairn {

/// Validates a query's origin and direction, and returns the clamped distance to search.
Result<double> checked_distance(const Vec3& origin, const Vec3& direction, double distance);

/// Selects the bodies that a query may find. It skips terrain bodies, because queries test a terrain's current state,
/// and its body has the state of the last step.
class QueryFilter final : public JPH::BodyFilter {
public:
    QueryFilter(const World& world, const QueryOptions& options) : world_(world), options_(options) {}

    /// Call it before any other use. It looks up the layers, and syncs the bodies with their entities.
    Status prepare();

    bool accepts(Entity entity, int layer) const;

    bool ShouldCollideLocked(const JPH::Body& body) const override {
        return body.GetShape()->GetSubType() != terrain_shape_type &&
               (options_.triggers || tree_of(body.GetObjectLayer()) != BroadPhaseTree::triggers) &&
               accepts(entity_of(body), named_layer_of(body.GetObjectLayer()));
    }

private:
    const World& world_;
    const QueryOptions& options_;
    std::uint64_t layers_ = ~std::uint64_t{0};
};

} // namespace cairn
