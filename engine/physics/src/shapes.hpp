#pragma once

#include "jolt.hpp"

#include <cairn/physics/body.hpp>

#include <Jolt/Physics/Collision/Shape/Shape.h>

namespace cairn {

using Collider = JPH::RefConst<JPH::Shape>;

Result<Collider> create_collider(const JPH::ShapeSettings& settings);

/// Jolt collides rounded edges far more quickly than sharp ones, but between solids that lie side by side they leave a
/// groove.
enum class Edges : std::uint8_t { rounded, barely_rounded, sharp };

/// Of a solid whose box has these half sides.
float edge_radius(Edges edges, JPH::Vec3Arg half);

/// A `hull` or a `mesh` of a model, whose points are first multiplied by `axes`.
Result<Collider> make_model_solid(ShapeType type, const LoadedModel& model, const Mat3& axes, Edges edges);

/// Fails at the first `mesh`, which `user` cannot have because it needs an inside.
Status require_solid(std::span<const Shape> shapes, std::string_view user);

/// Makes Jolt shapes, and lets bodies that are alike share one.
class Colliders {
public:
    /// One shape for a body's solids, with `scale` (which may be uneven or mirrored) built in.
    /// It loads their models, and gives `owner`'s to those that name none. An error's field is the path within the
    /// list.
    Result<Collider> get(World& world, Entity owner, std::span<Shape> shapes, const Vec3& scale,
                         Edges edges = Edges::rounded);

private:
    struct Made {
        Collider collider;
        /// The key has their addresses, which may be used again once they are gone.
        std::vector<std::weak_ptr<const LoadedModel>> models;
    };

    /// By every number that went into them.
    std::map<std::vector<double>, Made> made_;
    std::size_t sweep_at_ = 64;
};

} // namespace cairn
