// Every place here is relative to the mover's centre of mass at the start of the step, as Jolt has it.
#include "seams.hpp"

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

/// The sine of the angle within which another normal counts as this contact's. One between faces has a less exact
/// normal than one at a single point, and must not be dropped for that: the body would lose part of its support.
float same_way_for(const Hit& hit) {
    return hit.mShape1Face.size() < 2 ? 0.001F : 0.009F;
}

/// Out of the surface, towards the mover.
JPH::Vec3 normal_of(const Hit& hit) {
    return -hit.mPenetrationAxis.NormalizedOr(JPH::Vec3::sZero());
}

/// Zero where the surface is curved.
JPH::Vec3 face_normal_of(const Hit& hit) {
    const Hit::Face& face = hit.mShape2Face;
    return face.size() < 3 ? JPH::Vec3::sZero()
                           : (face[1] - face[0]).Cross(face[2] - face[0]).NormalizedOr(JPH::Vec3::sZero());
}

bool same_way(JPH::Vec3Arg a, JPH::Vec3Arg b, float sine) {
    return a.Dot(b) > 0 && a.Cross(b).LengthSq() < sine * sine;
}

/// A lip that is lower than this is no obstacle. The last term is for rounding, far from the origin.
float flush_height(float inner_radius, JPH::Vec3Arg place) {
    return std::min(0.002F, inner_radius / 20) + 4e-7F * place.Abs().ReduceMax();
}

bool is_over(const Hit::Face& face, JPH::Vec3Arg normal, JPH::Vec3Arg point) {
    JPH::Vec3 before = face.back();
    return std::ranges::all_of(face, [&](JPH::Vec3Arg corner) {
        const JPH::Vec3 from = std::exchange(before, corner);
        return (corner - from).Cross(point - from).Dot(normal) >= 0;
    });
}

/// Whether the mover lies flat on the face, with its centre over it. Most contacts are so, and none of them is at a
/// seam.
bool is_squarely_on_face(const Hit& hit, JPH::Vec3Arg centre) {
    const JPH::Vec3 normal = face_normal_of(hit);
    return same_way(normal, normal_of(hit), same_way_for(hit)) && is_over(hit.mShape2Face, normal, centre);
}

/// The plane of a contact, which keeps one of the mover's solids on its front side.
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
class Visitor final : public Collector {
public:
    explicit Visitor(Visit visit) : visit_(std::move(visit)) {}
    void AddHit(const Collector::ResultType& hit) override { visit_(hit); }

private:
    Visit visit_;
};

/// The contacts of one body with the surface that another is a piece of.
class Surface {
public:
    /// The mover is taken to have moved by `travel`. The list of planes is the thread's, so there can be one at a time.
    Surface(const JPH::PhysicsSystem& system, const JPH::Body& mover, JPH::Vec3Arg travel)
        : system_(system), mover_(mover), pose_(JPH::Mat44::sRotationTranslation(mover.GetRotation(), travel)),
          flush_(flush_height(mover.GetShape()->GetInnerRadius(), mover.GetCenterOfMassPosition())) {
        planes().clear();
    }

    /// Gives each contact with one body to `visit`, and notes its plane.
    void add(const JPH::Body& body, JPH::ECollectFacesMode faces, const auto& visit) {
        JPH::CollideShapeSettings settings;
        // Jolt's own handling of a mesh's inner edges turns the normal but leaves the point, which trips a rolling
        // ball.
        settings.mActiveEdgeMode = JPH::EActiveEdgeMode::CollideWithAll;
        settings.mCollectFacesMode = faces;
        settings.mMaxSeparationDistance = reach();
        const auto note = [&](const Hit& hit) {
            const std::optional<Hit> mended = with_true_depth(hit);
            planes().emplace_back(mended ? *mended : hit);
            visit(mended ? *mended : hit);
        };
        Visitor<JPH::CollideShapeCollector, decltype(note)> collector(note);
        const JPH::Mat44 pose = body.GetCenterOfMassTransform().PostTranslated(-mover_.GetCenterOfMassPosition());
        JPH::CollisionDispatch::sCollideShapeVsShape(mover_.GetShape(), body.GetShape(), JPH::Vec3::sOne(),
                                                     JPH::Vec3::sOne(), pose_, pose, {}, {}, settings, collector);
    }

    void add(const JPH::Body& body) {
        add(body, JPH::ECollectFacesMode::NoFaces, [](const Hit&) {});
    }

    /// Notes the planes of the mover's contacts with every other static and kinematic body. A dynamic piece has no
    /// neighbours.
    void add_neighbours_of(const JPH::Body& piece) {
        if (piece.IsDynamic()) {
            return;
        }
        JPH::AABox bounds = mover_.GetShape()->GetWorldSpaceBounds(
            pose_.PostTranslated(mover_.GetCenterOfMassPosition()), JPH::Vec3::sOne());
        bounds.ExpandBy(JPH::Vec3::sReplicate(reach()));
        const auto add_body = [&](JPH::BodyID id) {
            const JPH::Body* body = system_.GetBodyLockInterfaceNoLock().TryGetBody(id);
            // The tree's own bounds depend on its history, which must not show.
            if (body != nullptr && body != &piece && !body->IsDynamic() &&
                body->GetWorldSpaceBounds().Overlaps(bounds) &&
                mover_.GetCollisionGroup().CanCollide(body->GetCollisionGroup())) {
                add(*body);
            }
        };
        Visitor<JPH::CollideShapeBodyCollector, decltype(add_body)> collector(add_body);
        system_.GetBroadPhaseQuery().CollideAABox(bounds, collector,
                                                  system_.GetDefaultBroadPhaseLayerFilter(mover_.GetObjectLayer()),
                                                  system_.GetDefaultLayerFilter(mover_.GetObjectLayer()));
    }

    /// Whether another contact keeps the mover from ever reaching this one.
    bool hides(const Hit& hit) const {
        return any_plane_over(hit, [&](const ContactPlane& plane) { return is_behind(hit.mShape2Face, plane); });
    }

    /// The same for a hit of a sweep, where the whole step moves the mover by `motion`. It only grazes what lies behind
    /// a plane that it slides along.
    bool hides_from_sweep(const Hit& hit, JPH::Vec3Arg motion) const {
        return std::ranges::any_of(planes(), [&](const ContactPlane& plane) {
            return plane.solid == hit.mSubShapeID1 && motion.Dot(plane.normal) > -flush_ &&
                   plane.height_of(hit.mContactPointOn2) <= flush_ && is_behind(hit.mShape2Face, plane);
        });
    }

    /// Where a ramp rises from a floor, the mover is nearest to the ramp's edge, but can only ever meet its face.
    void move_off_crease(Hit& hit) const {
        const JPH::Vec3 face = face_normal_of(hit);
        const JPH::Vec3 normal = normal_of(hit);
        if (face == JPH::Vec3::sZero() || same_way(face, normal, same_way_for(hit))) {
            return;
        }
        const JPH::Vec3 nearest = support_of(hit, -face);
        const float depth = (hit.mContactPointOn2 - nearest).Dot(face);
        const auto is_floor = [&](const ContactPlane& plane) {
            return normal.Dot(plane.normal) < face.Dot(plane.normal) && depth <= plane.depth + flush_;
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
        thread_local std::vector<ContactPlane> kept_for_their_memory;
        return kept_for_their_memory;
    }

    float reach() const { return system_.GetPhysicsSettings().mSpeculativeContactDistance; }

    /// Nothing if its depth is right. Now and then Jolt finds a cylinder too deep in an edge that it lies parallel to.
    /// An edge is never deeper than the plane through it, nor as deep as the face that it bounds.
    std::optional<Hit> with_true_depth(const Hit& hit) const {
        const float rounding = flush_ / 200;
        const auto depth_along = [&](JPH::Vec3Arg way) {
            return (hit.mContactPointOn2 - support_of(hit, -way)).Dot(way);
        };
        const JPH::Vec3 normal = normal_of(hit);
        const JPH::Vec3 face = face_normal_of(hit);
        float depth = depth_along(normal);
        if (face.Dot(normal) > 0.999F && !same_way(face, normal, same_way_for(hit))) {
            depth = std::min(depth, depth_along(face) - rounding);
        }
        if (hit.mPenetrationDepth <= depth + rounding) {
            return std::nullopt;
        }
        Hit mended = hit;
        mended.mPenetrationDepth = depth;
        mended.mContactPointOn1 = hit.mContactPointOn2 - normal * depth;
        return mended;
    }

    bool is_behind(const Hit::Face& face, const ContactPlane& plane) const {
        return std::ranges::all_of(face, [&](JPH::Vec3Arg corner) { return plane.height_of(corner) <= flush_; });
    }

    /// Of the deeper contacts that face another way, and have this one's point on or behind their planes.
    bool any_plane_over(const Hit& hit, const auto& passes) const {
        const float sine = same_way_for(hit);
        const JPH::Vec3 normal = normal_of(hit);
        return std::ranges::any_of(planes(), [&](const ContactPlane& plane) {
            return plane.solid == hit.mSubShapeID1 && plane.depth > hit.mPenetrationDepth &&
                   !same_way(plane.normal, normal, sine) && plane.height_of(hit.mContactPointOn2) <= flush_ &&
                   passes(plane);
        });
    }

    /// The farthest point in a direction of the mover's solid that made the contact.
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
    float flush_;
};

bool has_seams(const JPH::Body& body) {
    return !body.IsDynamic() || body.GetShape()->GetType() == JPH::EShapeType::Compound;
}

void collide_across_seams(const JPH::PhysicsSystem& system, const JPH::Body& mover, const JPH::Body& piece,
                          const auto& accept) {
    thread_local std::vector<Hit> doubtful;
    doubtful.clear();
    Surface surface(system, mover, JPH::Vec3::sZero());
    surface.add(piece, JPH::ECollectFacesMode::CollectFaces, [&](const Hit& hit) {
        if (is_squarely_on_face(hit, JPH::Vec3::sZero())) {
            accept(hit);
        } else {
            doubtful.push_back(hit);
        }
    });
    if (!doubtful.empty()) {
        surface.add_neighbours_of(piece);
    }
    for (Hit& hit : doubtful) {
        if (!surface.hides(hit)) {
            surface.move_off_crease(hit);
            accept(hit);
        }
    }
}

/// The same contact as the second body has it. `offset` leads from the second's centre of mass to the first's.
Hit reversed(const Hit& hit, JPH::Vec3Arg offset) {
    Hit turned = hit.Reversed();
    turned.mContactPointOn1 += offset;
    turned.mContactPointOn2 += offset;
    for (Hit::Face* face : {&turned.mShape1Face, &turned.mShape2Face}) {
        std::ranges::for_each(*face, [&](JPH::Vec3& corner) { corner += offset; });
    }
    return turned;
}

} // namespace

bool is_flush_ahead(const JPH::Body& body, const JPH::SubShapeID& solid, const Footing& footing) {
    const float flush = flush_height(footing.radius, footing.foot);
    const float floor = (footing.floor_point - footing.foot).Dot(footing.floor_normal);
    Hit::Face face;
    body.GetTransformedShape().GetSupportingFace(solid, -footing.floor_normal, footing.foot, face);
    const auto is_level = [&](JPH::Vec3Arg corner) {
        return std::abs(corner.Dot(footing.floor_normal) - floor) <= flush;
    };
    return floor <= flush && face.size() >= 3 && std::ranges::all_of(face, is_level) &&
           !is_over(face, footing.floor_normal, JPH::Vec3::sZero());
}

SeamFilter::SeamFilter(JPH::PhysicsSystem& system) : system_(system) {
    system.SetContactListener(this);
    // The first is dynamic, since no other pair collides.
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

/// The sweep of a fast body meets seams too.
JPH::ValidateResult SeamFilter::OnContactValidate(const JPH::Body& mover, const JPH::Body& other,
                                                  JPH::RVec3Arg /*origin*/, const Hit& hit) {
    // Only a sweep's hits name their body. The others have been filtered already.
    if (hit.mBodyID2.IsInvalid() || !has_seams(other)) {
        return JPH::ValidateResult::AcceptAllContactsForThisBodyPair;
    }
    const JPH::Vec3 motion = (mover.GetLinearVelocity() - other.GetLinearVelocity()) * step_length;
    const JPH::Vec3 travel = motion * static_cast<const JPH::ShapeCastResult&>(hit).mFraction;
    if (is_squarely_on_face(hit, travel)) {
        return JPH::ValidateResult::AcceptContact;
    }
    Surface surface(system_, mover, travel);
    surface.add(other);
    surface.add_neighbours_of(other);
    return surface.hides_from_sweep(hit, motion) ? JPH::ValidateResult::RejectContact
                                                 : JPH::ValidateResult::AcceptContact;
}

void SeamFilter::OnContactAdded(const JPH::Body& first, const JPH::Body& second, const JPH::ContactManifold& manifold,
                                JPH::ContactSettings& settings) {
    if (listener != nullptr) {
        listener->OnContactAdded(first, second, manifold, settings);
    }
}

void SeamFilter::OnContactPersisted(const JPH::Body& first, const JPH::Body& second,
                                    const JPH::ContactManifold& manifold, JPH::ContactSettings& settings) {
    if (listener != nullptr) {
        listener->OnContactPersisted(first, second, manifold, settings);
    }
}

} // namespace cairn
