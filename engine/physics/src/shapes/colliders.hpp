#pragma once

#include "jolt/jolt.hpp"

#include <cairn/physics/body.hpp>

#include <Jolt/Physics/Collision/Shape/Shape.h>

namespace cairn {

using Collider = JPH::RefConst<JPH::Shape>;

Result<Collider> create_collider(const JPH::ShapeSettings& settings);

/// Jolt collides rounded edges much faster than sharp ones, but rounded edges leave a groove between adjacent solids.
enum class EdgeRounding : std::uint8_t { rounded, barely_rounded, sharp };

/// Jolt's convex radius for a solid with these half extents.
float convex_radius(EdgeRounding edges, JPH::Vec3Arg half);

/// A `hull` or a `mesh` of a model, whose points are first multiplied by `axes`.
Result<Collider> make_model_solid(ShapeType type, const LoadedModel& model, const Mat3& axes, EdgeRounding edges);

/// Fails at the first `mesh` shape, which has no volume. `user` names the caller in the message.
Status reject_meshes(std::span<const Shape> shapes, std::string_view user);

/// Creates Jolt shapes, and shares one between bodies whose shapes are equal.
class ColliderCache {
public:
    /// Returns one Jolt shape for a body's solids, with `scale` (which may be non-uniform or mirrored) baked in. It
    /// loads the solids' models, and uses `owner`'s Model for those that name none. An error's field is a path within
    /// the list.
    Result<Collider> get(World& world, Entity owner, std::span<Shape> shapes, const Vec3& scale,
                         EdgeRounding edges = EdgeRounding::rounded);

private:
    struct Entry {
        Collider collider;
        /// The key holds these models' addresses, which may be reused once the models are destroyed.
        std::vector<std::weak_ptr<const LoadedModel>> models;
    };

    /// The key is every number that the collider was built from.
    std::map<std::vector<double>, Entry> entries_;
    std::size_t purge_at_ = 64;
};

} // namespace cairn
