// The tests here are those that `PhysicsSystem::JobFindCCDContacts` makes, or a little stricter.
#include "sweep_target.hpp"

#include <Jolt/Geometry/RayAABox.h>
#include <Jolt/Physics/Collision/AABoxCast.h>
#include <Jolt/Physics/Collision/CastResult.h>
#include <Jolt/Physics/Collision/CollisionCollectorImpl.h>
#include <Jolt/Physics/Collision/TransformedShape.h>

#include <algorithm>
#include <vector>

namespace cairn {
namespace {

class Sweep final : public JPH::CastShapeCollector {
public:
    Sweep(const JPH::PhysicsSystem& system, const JPH::Body& mover, float step_length, const SweepHitFilter& counts)
        : system_(system), tuning_(system.GetPhysicsSettings()), mover_(mover), step_length_(step_length),
          counts_(counts), motion_(motion_of(mover)),
          bounds_(mover.GetShape()->GetWorldSpaceBounds(mover.GetCenterOfMassTransform(), JPH::Vec3::sOne())) {}

    /// The bodies that it may hit, by ID.
    void find_candidates(std::vector<const JPH::Body*>& candidates) const {
        thread_local JPH::AllHitCollisionCollector<JPH::CastShapeBodyCollector> near;
        near.Reset();
        system_.GetBroadPhaseQuery().CastAABox({bounds_, motion_}, near,
                                               system_.GetDefaultBroadPhaseLayerFilter(mover_.GetObjectLayer()),
                                               system_.GetDefaultLayerFilter(mover_.GetObjectLayer()));
        candidates.clear();
        for (const JPH::BroadPhaseCastResult& found : near.mHits) {
            const JPH::Body* body = system_.GetBodyLockInterfaceNoLock().TryGetBody(found.mBodyID);
            if (body != nullptr && body != &mover_ && may_hit(*body)) {
                candidates.push_back(body);
            }
        }
        std::ranges::sort(candidates, {}, [](const JPH::Body* body) { return body->GetID().GetIndex(); });
    }

    /// Of equal hits, the earlier candidate's counts. Null if it hits none.
    const JPH::Body* first_hit_among(const std::vector<const JPH::Body*>& candidates) {
        JPH::ShapeCastSettings settings;
        settings.mUseShrunkenShapeAndConvexRadius = true;
        settings.mReturnDeepestPoint = true;
        settings.mCollectFacesMode = JPH::ECollectFacesMode::CollectFaces;
        for (const JPH::Body* body : candidates) {
            visiting_ = body;
            settings.mActiveEdgeMovementDirection = motion_ - motion_of(*body);
            body->GetTransformedShape().CastShape({mover_.GetShape(), JPH::Vec3::sOne(),
                                                   mover_.GetCenterOfMassTransform(),
                                                   settings.mActiveEdgeMovementDirection},
                                                  settings, mover_.GetCenterOfMassPosition(), *this);
        }
        return target_;
    }

    /// Jolt lets a body sink in a little, and takes the hit that stops it soonest.
    void AddHit(const JPH::ShapeCastResult& hit) override {
        const float depth =
            std::min(tuning_.mPenetrationSlop, tuning_.mLinearCastMaxPenetration * mover_.GetShape()->GetInnerRadius());
        const float closing = hit.mPenetrationAxis.NormalizedOr(JPH::Vec3::sZero()).Dot(motion_);
        if (closing > depth && hit.mFraction + depth / closing < stop_ && counts_(*visiting_, hit)) {
            stop_ = hit.mFraction + depth / closing;
            target_ = visiting_;
            UpdateEarlyOutFraction(stop_);
        }
    }

private:
    JPH::Vec3 motion_of(const JPH::Body& body) const {
        return body.IsDynamic() ? body.GetLinearVelocity() * step_length_ : JPH::Vec3::sZero();
    }

    bool needs_sweep(const JPH::Body& body, JPH::Vec3Arg motion) const {
        return motion.LengthSq() > JPH::Square(tuning_.mLinearCastThreshold * body.GetShape()->GetInnerRadius());
    }

    bool may_hit(const JPH::Body& body) const {
        JPH::AABox grown = body.GetWorldSpaceBounds();
        // The margin is more than the rounding of Jolt's tests.
        grown.ExpandBy(bounds_.GetExtent() -
                       JPH::Vec3::sReplicate(1e-5F + 3e-7F * bounds_.GetCenter().Abs().ReduceMax()));
        const auto is_crossed = [&](JPH::Vec3Arg from, JPH::Vec3Arg motion) {
            return JPH::RayAABox(from, JPH::RayInvDirection(motion), grown.mMin, grown.mMax) < 1;
        };
        const JPH::Vec3 relative = motion_ - motion_of(body);
        // Of two fast bodies, only the one with the lower ID is swept against the other.
        const bool sweeps_first = body.GetID() < mover_.GetID() && needs_sweep(body, motion_of(body));
        return !sweeps_first && needs_sweep(mover_, relative) && is_crossed(bounds_.GetCenter(), motion_) &&
               is_crossed(mover_.GetCenterOfMassPosition(), relative) &&
               mover_.GetCollisionGroup().CanCollide(body.GetCollisionGroup());
    }

    const JPH::PhysicsSystem& system_;
    const JPH::PhysicsSettings& tuning_;
    const JPH::Body& mover_;
    float step_length_;
    const SweepHitFilter& counts_;
    JPH::Vec3 motion_;
    /// The body's own are from before this step turned it.
    JPH::AABox bounds_;
    const JPH::Body* visiting_ = nullptr;
    const JPH::Body* target_ = nullptr;
    /// As a fraction of the motion.
    float stop_ = 1;
};

} // namespace

bool is_sweep_target(const JPH::PhysicsSystem& system, const JPH::Body& mover, const JPH::Body& other,
                     float step_length, const SweepHitFilter& counts) {
    thread_local std::vector<const JPH::Body*> candidates;
    Sweep sweep(system, mover, step_length, counts);
    sweep.find_candidates(candidates);
    return std::ranges::contains(candidates, &other) &&
           (candidates.size() == 1 || sweep.first_hit_among(candidates) == &other);
}

} // namespace cairn
