// As in Jolt, positions here are relative to the moving body's centre of mass at the start of the step.
#include "seam_filter.hpp"

#include "sweep_target.hpp"

#include <Jolt/Physics/Collision/CollideShape.h>
#include <Jolt/Physics/Collision/CollisionDispatch.h>
#include <Jolt/Physics/Collision/Shape/ConvexShape.h>
#include <Jolt/Physics/Collision/Shape/RotatedTranslatedShape.h>
#include <Jolt/Physics/Collision/ShapeCast.h>
#include <Jolt/Physics/Collision/TransformedShape.h>

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

namespace cairn {
namespace {

using Hit = JPH::CollideShapeResult;

/// The sine of the angle within which another normal counts as equal to this contact's. A face-to-face contact has a
/// less exact normal than a point contact, and dropping it for that reason would remove part of the body's support.
float direction_tolerance(const Hit& hit) {
    return hit.mShape1Face.size() < 2 ? 0.001F : 0.009F;
}

/// Points out of the surface, towards the mover.
JPH::Vec3 normal_of(const Hit& hit) {
    return -hit.mPenetrationAxis.NormalizedOr(JPH::Vec3::sZero());
}

/// Zero where the surface is curved.
JPH::Vec3 face_normal_of(const Hit& hit) {
    const Hit::Face& face = hit.mShape2Face;
    return face.size() < 3 ? JPH::Vec3::sZero()
                           : (face[1] - face[0]).Cross(face[2] - face[0]).NormalizedOr(JPH::Vec3::sZero());
}

bool same_direction(JPH::Vec3Arg a, JPH::Vec3Arg b, float sine) {
    return a.Dot(b) > 0 && a.Cross(b).LengthSq() < sine * sine;
}

/// A lip that is lower than this is not an obstacle. The last term allows for rounding far from the origin.
float flush_tolerance(float inner_radius, JPH::Vec3Arg place) {
    return std::min(0.002F, inner_radius / 20) + 4e-7F * place.Abs().ReduceMax();
}

bool is_over(const Hit::Face& face, JPH::Vec3Arg normal, JPH::Vec3Arg point) {
    JPH::Vec3 before = face.back();
    return std::ranges::all_of(face, [&](JPH::Vec3Arg corner) {
        const JPH::Vec3 from = std::exchange(before, corner);
        return (corner - from).Cross(point - from).Dot(normal) >= 0;
    });
}

/// Whether the mover lies flat on the face, with its centre over it. Most contacts do, and those are never at a seam.
bool is_squarely_on_face(const Hit& hit, JPH::Vec3Arg centre) {
    const JPH::Vec3 normal = face_normal_of(hit);
    return same_direction(normal, normal_of(hit), direction_tolerance(hit)) && is_over(hit.mShape2Face, normal, centre);
}

/// The plane of a contact, with one of the mover's solids on its front side.
struct ContactPlane {
    explicit ContactPlane(const Hit& hit)
        : point(hit.mContactPointOn2), normal(normal_of(hit)), depth(hit.mPenetrationDepth), solid(hit.mSubShapeID1) {}

    float height_of(JPH::Vec3Arg place) const { return (place - point).Dot(normal); }

    JPH::Vec3 point;
    JPH::Vec3 normal;
    float depth;
    JPH::SubShapeID solid;
};

template <class Collector, class Visit>
class LambdaCollector final : public Collector {
public:
    explicit LambdaCollector(Visit visit) : visit_(std::move(visit)) {}
    void AddHit(const Collector::ResultType& hit) override { visit_(hit); }

private:
    Visit visit_;
};

/// The contacts between one moving body and a surface that may consist of several bodies.
class SurfaceContacts {
public:
    /// `travel` is added to the mover's position. The planes are thread-local, so a thread can have one instance at a
    /// time.
    SurfaceContacts(const JPH::PhysicsSystem& system, const JPH::Body& mover, JPH::Vec3Arg travel)
        : system_(system), mover_(mover), pose_(JPH::Mat44::sRotationTranslation(mover.GetRotation(), travel)),
          flush_tolerance_(flush_tolerance(mover.GetShape()->GetInnerRadius(), mover.GetCenterOfMassPosition())) {
        planes().clear();
    }

    /// Calls `visit` for each contact with one body, and records the contact's plane.
    void add(const JPH::Body& body, JPH::ECollectFacesMode faces, const auto& visit) {
        JPH::CollideShapeSettings settings;
        // Jolt's active-edge handling corrects the normal but not the contact point, which makes a rolling ball hop.
        settings.mActiveEdgeMode = JPH::EActiveEdgeMode::CollideWithAll;
        settings.mCollectFacesMode = faces;
        settings.mMaxSeparationDistance = speculative_distance();
        const auto record = [&](const Hit& hit) {
            const std::optional<Hit> corrected = with_corrected_depth(hit);
            planes().emplace_back(corrected ? *corrected : hit);
            visit(corrected ? *corrected : hit);
        };
        LambdaCollector<JPH::CollideShapeCollector, decltype(record)> collector(record);
        const JPH::Mat44 pose = body.GetCenterOfMassTransform().PostTranslated(-mover_.GetCenterOfMassPosition());
        JPH::CollisionDispatch::sCollideShapeVsShape(mover_.GetShape(), body.GetShape(), JPH::Vec3::sOne(),
                                                     JPH::Vec3::sOne(), pose_, pose, {}, {}, settings, collector);
    }

    void add(const JPH::Body& body) {
        add(body, JPH::ECollectFacesMode::NoFaces, [](const Hit&) {});
    }

    /// Records the planes of the mover's contacts with every other static and kinematic body. A dynamic `piece` has no
    /// neighbours.
    void add_neighbours_of(const JPH::Body& piece) {
        if (piece.IsDynamic()) {
            return;
        }
        JPH::AABox bounds = mover_.GetShape()->GetWorldSpaceBounds(
            pose_.PostTranslated(mover_.GetCenterOfMassPosition()), JPH::Vec3::sOne());
        bounds.ExpandBy(JPH::Vec3::sReplicate(speculative_distance()));
        const auto add_body = [&](JPH::BodyID id) {
            const JPH::Body* body = system_.GetBodyLockInterfaceNoLock().TryGetBody(id);
            // The tree's node bounds depend on its history, which must not affect the result.
            if (body != nullptr && body != &piece && !body->IsDynamic() &&
                body->GetWorldSpaceBounds().Overlaps(bounds) &&
                mover_.GetCollisionGroup().CanCollide(body->GetCollisionGroup())) {
                add(*body);
            }
        };
        LambdaCollector<JPH::CollideShapeBodyCollector, decltype(add_body)> collector(add_body);
        system_.GetBroadPhaseQuery().CollideAABox(bounds, collector,
                                                  system_.GetDefaultBroadPhaseLayerFilter(mover_.GetObjectLayer()),
                                                  system_.GetDefaultLayerFilter(mover_.GetObjectLayer()));
    }

    /// Whether another contact stops the mover from ever reaching this one.
    bool hides(const Hit& hit) const {
        return any_plane_over(hit, [&](const ContactPlane& plane) { return is_behind(hit.mShape2Face, plane); });
    }

    /// The same for a hit of a sweep, where `motion` is the mover's displacement in the whole step. The mover only
    /// grazes what lies behind a plane that it slides along.
    bool hides_from_sweep(const Hit& hit, JPH::Vec3Arg motion) const {
        return std::ranges::any_of(planes(), [&](const ContactPlane& plane) {
            return plane.solid == hit.mSubShapeID1 && motion.Dot(plane.normal) > -flush_tolerance_ &&
                   plane.height_of(hit.mContactPointOn2) <= flush_tolerance_ && is_behind(hit.mShape2Face, plane);
        });
    }

    /// Where a ramp rises from a floor, the nearest feature is the ramp's edge, but the mover can only ever hit its
    /// face. This moves such a contact onto the face.
    void move_off_crease(Hit& hit) const {
        const JPH::Vec3 face = face_normal_of(hit);
        const JPH::Vec3 normal = normal_of(hit);
        if (face == JPH::Vec3::sZero() || same_direction(face, normal, direction_tolerance(hit))) {
            return;
        }
        const JPH::Vec3 nearest = support_of(hit, -face);
        const float depth = (hit.mContactPointOn2 - nearest).Dot(face);
        const auto is_floor = [&](const ContactPlane& plane) {
            return normal.Dot(plane.normal) < face.Dot(plane.normal) && depth <= plane.depth + flush_tolerance_;
        };
        if (any_plane_over(hit, is_floor)) {
            hit.mPenetrationAxis = -face;
            hit.mPenetrationDepth = depth;
            hit.mContactPointOn1 = nearest;
            hit.mContactPointOn2 = nearest + face * depth;
        }
    }

private:
    static std::vector<ContactPlane>& planes() {
        thread_local std::vector<ContactPlane> reused;
        return reused;
    }

    float speculative_distance() const { return system_.GetPhysicsSettings().mSpeculativeContactDistance; }

    /// Returns nothing if the depth is right. Jolt sometimes overstates how deep a cylinder is in an edge parallel to
    /// it. An edge is never deeper than the plane through it, nor as deep as the face that it bounds.
    std::optional<Hit> with_corrected_depth(const Hit& hit) const {
        const float rounding = flush_tolerance_ / 200;
        const auto depth_along = [&](JPH::Vec3Arg direction) {
            return (hit.mContactPointOn2 - support_of(hit, -direction)).Dot(direction);
        };
        const JPH::Vec3 normal = normal_of(hit);
        const JPH::Vec3 face = face_normal_of(hit);
        float depth = depth_along(normal);
        if (face.Dot(normal) > 0.999F && !same_direction(face, normal, direction_tolerance(hit))) {
            depth = std::min(depth, depth_along(face) - rounding);
        }
        if (hit.mPenetrationDepth <= depth + rounding) {
            return std::nullopt;
        }
        Hit corrected = hit;
        corrected.mPenetrationDepth = depth;
        corrected.mContactPointOn1 = hit.mContactPointOn2 - normal * depth;
        return corrected;
    }

    bool is_behind(const Hit::Face& face, const ContactPlane& plane) const {
        return std::ranges::all_of(face,
                                   [&](JPH::Vec3Arg corner) { return plane.height_of(corner) <= flush_tolerance_; });
    }

    /// Whether `passes` accepts the plane of any deeper contact that has a different normal, and has this contact's
    /// point on or behind it.
    bool any_plane_over(const Hit& hit, const auto& passes) const {
        const float sine = direction_tolerance(hit);
        const JPH::Vec3 normal = normal_of(hit);
        return std::ranges::any_of(planes(), [&](const ContactPlane& plane) {
            return plane.solid == hit.mSubShapeID1 && plane.depth > hit.mPenetrationDepth &&
                   !same_direction(plane.normal, normal, sine) &&
                   plane.height_of(hit.mContactPointOn2) <= flush_tolerance_ && passes(plane);
        });
    }

    /// The support point (the farthest point in a direction) of the mover's solid that made the contact.
    JPH::Vec3 support_of(const Hit& hit, JPH::Vec3Arg direction) const {
        JPH::SubShapeID rest;
        const JPH::TransformedShape solid = mover_.GetShape()->GetSubShapeTransformedShape(
            hit.mSubShapeID1, pose_.GetTranslation(), mover_.GetRotation(), JPH::Vec3::sOne(), rest);
        return support_within(*solid.mShape, solid.GetCenterOfMassTransform(), direction);
    }

    static JPH::Vec3 support_within(const JPH::Shape& shape, JPH::Mat44Arg pose, JPH::Vec3Arg direction) {
        if (shape.GetSubType() == JPH::EShapeSubType::RotatedTranslated) {
            const auto& placed = static_cast<const JPH::RotatedTranslatedShape&>(shape);
            return support_within(*placed.GetInnerShape(), pose * JPH::Mat44::sRotation(placed.GetRotation()),
                                  direction);
        }
        JPH::ConvexShape::SupportBuffer buffer;
        const JPH::ConvexShape::Support* support = static_cast<const JPH::ConvexShape&>(shape).GetSupportFunction(
            JPH::ConvexShape::ESupportMode::ExcludeConvexRadius, buffer, JPH::Vec3::sOne());
        return pose * support->GetSupport(pose.Multiply3x3Transposed(direction)) +
               direction * support->GetConvexRadius();
    }

    const JPH::PhysicsSystem& system_;
    const JPH::Body& mover_;
    JPH::Mat44 pose_;
    float flush_tolerance_;
};

bool has_seams(const JPH::Body& body) {
    return !body.IsDynamic() || body.GetShape()->GetType() == JPH::EShapeType::Compound;
}

void collide_across_seams(const JPH::PhysicsSystem& system, const JPH::Body& mover, const JPH::Body& piece,
                          const auto& accept) {
    thread_local std::vector<Hit> candidates;
    candidates.clear();
    SurfaceContacts surface(system, mover, JPH::Vec3::sZero());
    surface.add(piece, JPH::ECollectFacesMode::CollectFaces, [&](const Hit& hit) {
        if (is_squarely_on_face(hit, JPH::Vec3::sZero())) {
            accept(hit);
        } else {
            candidates.push_back(hit);
        }
    });
    if (!candidates.empty()) {
        surface.add_neighbours_of(piece);
    }
    for (Hit& hit : candidates) {
        if (!surface.hides(hit)) {
            surface.move_off_crease(hit);
            accept(hit);
        }
    }
}

/// The same contact from the second body's side. `offset` leads from the second's centre of mass to the first's.
Hit reversed(const Hit& hit, JPH::Vec3Arg offset) {
    Hit result = hit.Reversed();
    result.mContactPointOn1 += offset;
    result.mContactPointOn2 += offset;
    for (Hit::Face* face : {&result.mShape1Face, &result.mShape2Face}) {
        std::ranges::for_each(*face, [&](JPH::Vec3& corner) { corner += offset; });
    }
    return result;
}

} // namespace

bool is_flush_ahead(const JPH::Body& body, const JPH::SubShapeID& solid, const FootContact& contact) {
    const float flush = flush_tolerance(contact.radius, contact.foot);
    const float floor = (contact.floor_point - contact.foot).Dot(contact.floor_normal);
    Hit::Face face;
    body.GetTransformedShape().GetSupportingFace(solid, -contact.floor_normal, contact.foot, face);
    const auto is_level = [&](JPH::Vec3Arg corner) {
        return std::abs(corner.Dot(contact.floor_normal) - floor) <= flush;
    };
    return floor <= flush && face.size() >= 3 && std::ranges::all_of(face, is_level) &&
           !is_over(face, contact.floor_normal, JPH::Vec3::sZero());
}

SeamFilter::SeamFilter(JPH::PhysicsSystem& system) : system_(system) {
    system.SetContactListener(this);
    // The first body is always dynamic, because no other pair collides.
    system.SetSimCollideBodyVsBody([&system](const JPH::Body& first, const JPH::Body& second, JPH::Mat44Arg first_pose,
                                             JPH::Mat44Arg second_pose, JPH::CollideShapeSettings& settings,
                                             JPH::CollideShapeCollector& collector, const JPH::ShapeFilter& filter) {
        if (has_seams(second)) {
            collide_across_seams(system, first, second, [&](const Hit& hit) { collector.AddHit(hit); });
        } else if (has_seams(first)) {
            const JPH::Vec3 offset = second_pose.GetTranslation();
            collide_across_seams(system, second, first,
                                 [&](const Hit& hit) { collector.AddHit(reversed(hit, offset)); });
        } else {
            JPH::PhysicsSystem::sDefaultSimCollideBodyVsBody(first, second, first_pose, second_pose, settings,
                                                             collector, filter);
        }
    });
}

bool SeamFilter::is_obstacle(const JPH::Body& mover, const JPH::Body& other, const JPH::ShapeCastResult& hit) const {
    const JPH::Vec3 motion = (mover.GetLinearVelocity() - other.GetLinearVelocity()) * step_length;
    const JPH::Vec3 travel = motion * hit.mFraction;
    if (!has_seams(other) || is_squarely_on_face(hit, travel)) {
        return true;
    }
    SurfaceContacts surface(system_, mover, travel);
    surface.add(other);
    surface.add_neighbours_of(other);
    return !surface.hides_from_sweep(hit, motion);
}

/// Filters the hits of a fast body's sweep, which also include seams.
JPH::ValidateResult SeamFilter::OnContactValidate(const JPH::Body& mover, const JPH::Body& other,
                                                  JPH::RVec3Arg /*origin*/, const Hit& hit) {
    // Only a sweep's hits have a body ID. The other hits have been filtered already.
    if (hit.mBodyID2.IsInvalid()) {
        return JPH::ValidateResult::AcceptAllContactsForThisBodyPair;
    }
    const auto counts = [&](const JPH::Body& body, const JPH::ShapeCastResult& found) {
        return is_obstacle(mover, body, found);
    };
    if (!counts(other, static_cast<const JPH::ShapeCastResult&>(hit))) {
        return JPH::ValidateResult::RejectContact;
    }
    return is_sweep_target(system_, mover, other, step_length, std::cref(counts))
               ? JPH::ValidateResult::AcceptContact
               : JPH::ValidateResult::RejectAllContactsForThisBodyPair;
}

void SeamFilter::let_give_way(const JPH::Body& first, const JPH::Body& second, JPH::ContactSettings& settings) const {
    if (first.IsKinematic() != second.IsKinematic() && gives_way) {
        settings.mIsSensor |= first.IsKinematic() ? gives_way(entity_of(first), entity_of(second))
                                                  : gives_way(entity_of(second), entity_of(first));
    }
}

void SeamFilter::OnContactAdded(const JPH::Body& first, const JPH::Body& second, const JPH::ContactManifold& manifold,
                                JPH::ContactSettings& settings) {
    let_give_way(first, second, settings);
    if (listener != nullptr) {
        listener->OnContactAdded(first, second, manifold, settings);
    }
}

void SeamFilter::OnContactPersisted(const JPH::Body& first, const JPH::Body& second,
                                    const JPH::ContactManifold& manifold, JPH::ContactSettings& settings) {
    let_give_way(first, second, settings);
    if (listener != nullptr) {
        listener->OnContactPersisted(first, second, manifold, settings);
    }
}

} // namespace cairn
