#include "gait.hpp"

#include "poses.hpp"
#include "seams.hpp"
#include "space.hpp"

#include <Jolt/Physics/Collision/CastResult.h>
#include <Jolt/Physics/Collision/CollideShape.h>
#include <Jolt/Physics/Collision/RayCast.h>

namespace cairn {
namespace {

constexpr Vec3 up{0, 1, 0};
constexpr double top_walking_speed = 1000;
/// How much higher than `step_height` a step may be, for rounding.
constexpr double step_tolerance = 0.01;

Vec3 level(const Vec3& vector) {
    return {vector.x, 0, vector.z};
}

Vec3 unit_or_zero(const Vec3& vector) {
    return glm::length(vector) > 1e-6 ? glm::normalize(vector) : Vec3(0);
}

/// Less whatever of it goes into a surface.
Vec3 without_entering(const Vec3& velocity, const Vec3& normal) {
    return velocity - normal * std::min(0.0, glm::dot(velocity, normal));
}

} // namespace

Gait::Gait(Space& space, Character& part, JPH::CharacterVirtual& capsule, const JPH::Body& own,
           std::vector<JPH::BodyID>& pushed)
    : space_(space), engine_(*space.engine()), part_(part), capsule_(capsule), own_(own), pushed_(pushed),
      trees_(engine_.system().GetDefaultBroadPhaseLayerFilter(own.GetObjectLayer())),
      layers_(engine_.system().GetDefaultLayerFilter(own.GetObjectLayer())),
      gravity_(space.gravity() * part.gravity_scale) {
    capsule_.SetListener(this);
    capsule_.SetMaxSlopeAngle(static_cast<float>(glm::radians(part.max_slope_degrees)));
    capsule_.SetMaxStrength(static_cast<float>(part.strength));
}

Gait::~Gait() {
    capsule_.SetListener(nullptr);
}

bool Gait::ShouldCollideLocked(const JPH::Body& body) const {
    return body.GetCollisionGroup().GetGroupID() != own_.GetCollisionGroup().GetGroupID() &&
           !(riding_ && entity_of(body) == part_.ground) && !space_.ignores(entity_of(own_), entity_of(body));
}

void Gait::OnAdjustBodyVelocity(const JPH::CharacterVirtual* /*character*/, const JPH::Body& body, JPH::Vec3& linear,
                                JPH::Vec3& angular) {
    // These have made their move already. The speed of the rest tells how hard they hit.
    if (body.IsKinematic() || entity_of(body) == part_.ground) {
        linear = angular = JPH::Vec3::sZero();
    }
}

/// The edge of the next tile would tilt the round foot up, though it is level with this one.
bool Gait::OnContactValidate(const JPH::CharacterVirtual* /*character*/, const JPH::BodyID& id,
                             const JPH::SubShapeID& solid) {
    if (!striding_ || (id == capsule_.GetGroundBodyID() && solid == capsule_.GetGroundSubShapeID())) {
        return true;
    }
    const JPH::Vec3 normal = capsule_.GetGroundNormal();
    const JPH::Vec3 foot = to_jolt(position() + (up - from_jolt(normal)) * (part_.radius + character_padding));
    return !is_flush_ahead(engine_.body(id), solid,
                           {foot, static_cast<float>(part_.radius), capsule_.GetGroundPosition(), normal});
}

void Gait::OnContactAdded(const JPH::CharacterVirtual* /*character*/, const JPH::BodyID& id,
                          const JPH::SubShapeID& /*solid*/, JPH::RVec3Arg /*point*/, JPH::Vec3Arg /*normal*/,
                          JPH::CharacterContactSettings& settings) {
    const JPH::Body& body = engine_.body(id);
    // Jolt would have a bullet shove it along at the bullet's speed.
    settings.mCanPushCharacter = !body.IsDynamic() || entity_of(body) == part_.ground;
    // And would push with its whole strength in each of a tick's several sweeps.
    settings.mCanReceiveImpulses = false;
}

void Gait::OnContactPersisted(const JPH::CharacterVirtual* character, const JPH::BodyID& id,
                              const JPH::SubShapeID& solid, JPH::RVec3Arg point, JPH::Vec3Arg normal,
                              JPH::CharacterContactSettings& settings) {
    OnContactAdded(character, id, solid, point, normal, settings);
}

/// A round foot would slide up over any edge that is lower than its radius.
void Gait::OnContactSolve(const JPH::CharacterVirtual* /*character*/, const JPH::BodyID& /*id*/,
                          const JPH::SubShapeID& /*solid*/, JPH::RVec3Arg point, JPH::Vec3Arg normal,
                          JPH::Vec3Arg /*surface_velocity*/, const JPH::PhysicsMaterial* /*material*/,
                          JPH::Vec3Arg velocity, JPH::Vec3& deflected) {
    if (highest_step_ && point.GetY() > *highest_step_ && capsule_.IsSlopeTooSteep(normal) &&
        deflected.GetY() > std::max(velocity.GetY(), 0.0F)) {
        deflected = to_jolt(without_entering(from_jolt(velocity), unit_or_zero(level(from_jolt(normal)))));
    }
}

bool Gait::has_room_for(const JPH::Shape& shape) const {
    JPH::AllHitCollisionCollector<JPH::CollideShapeCollector> found;
    capsule_.CheckCollision(capsule_.GetPosition(), JPH::Quat::sIdentity(), JPH::Vec3::sZero(), 0, &shape,
                            capsule_.GetPosition(), found, trees_, layers_, *this, {});
    return std::ranges::none_of(found.mHits, [&](const JPH::CollideShapeResult& hit) {
        return hit.mPenetrationDepth > 0 && hit.mContactPointOn2.GetY() > part_.crouched_height() - part_.radius;
    });
}

void Gait::slide(const Vec3& velocity, double dt) {
    capsule_.SetLinearVelocity(to_jolt(velocity));
    // No gravity, since that is only for Jolt's own way of weighing down the ground.
    capsule_.Update(static_cast<float>(dt), JPH::Vec3::sZero(), trees_, layers_, *this, {}, engine_.scratch());
}

/// Brings the dynamic bodies that it has walked into up to its own speed, as far as its strength goes.
void Gait::push_bodies(const Vec3& velocity, double dt) {
    double spare = part_.strength * dt;
    for (const JPH::CharacterVirtual::Contact& contact : capsule_.GetActiveContacts()) {
        const JPH::Body& body = engine_.body(contact.mBodyB);
        if (!body.IsDynamic() || !is_touch(contact) || !capsule_.IsSlopeTooSteep(contact.mContactNormal)) {
            continue;
        }
        const JPH::Vec3 inwards = to_jolt(-unit_or_zero(level(from_jolt(contact.mContactNormal))));
        // Level with the body's middle, so that a crate slides and does not topple.
        const JPH::Vec3 arm = to_jolt(level(from_jolt(contact.mPosition - body.GetCenterOfMassPosition())));
        const JPH::Vec3 twist = arm.Cross(inwards);
        const double lightness =
            body.GetMotionProperties()->GetInverseMass() + body.GetInverseInertia().Multiply3x3(twist).Dot(twist);
        const double closing =
            std::min(to_jolt(velocity).Dot(inwards), (to_jolt(velocity) - body.GetPointVelocityCOM(arm)).Dot(inwards));
        if (const double impulse = std::min(closing / lightness, spare); impulse > 0) {
            spare -= impulse;
            engine_.bodies().AddImpulse(body.GetID(), inwards * static_cast<float>(impulse),
                                        body.GetCenterOfMassPosition() + arm);
            pushed_.push_back(body.GetID());
        }
    }
}

/// Goes where the step has taken the spot that it stood on.
double Gait::ride_ground(double dt) {
    part_.ground_velocity = Vec3(0);
    const JPH::Body* ground = space_.solid_of(part_.ground);
    if (ground == nullptr || !ground->IsActive()) {
        return 0;
    }
    const Vec3 centre = from_jolt(ground->GetCenterOfMassPosition());
    const Vec3 spin = from_jolt(ground->GetAngularVelocity());
    const Vec3 shift = from_jolt(ground->GetLinearVelocity()) * dt;
    const Vec3 arm = position() - (centre - shift);
    const Quat turn = spin != Vec3(0) ? glm::angleAxis(glm::length(spin) * dt, glm::normalize(spin)) : no_rotation;
    // A ball or a barrel rolls under it, and does not throw it off.
    const bool rolls = ground->IsDynamic() && glm::length(spin) > 2;
    part_.ground_velocity = limited((shift + (rolls ? Vec3(0) : turn * arm - arm)) / dt, top_walking_speed);
    if (part_.ground_velocity != Vec3(0)) {
        riding_ = true;
        slide(part_.ground_velocity, dt);
        riding_ = false;
    }
    return ground->IsKinematic() ? spin.y * dt : 0;
}

bool Gait::floor_is_within(double depth) const {
    const JPH::RRayCast ray(to_jolt(position() + up * part_.radius), to_jolt(-up * (part_.radius + depth)));
    JPH::RayCastResult hit;
    return engine_.system().GetNarrowPhaseQueryNoLock().CastRay(ray, hit, trees_, layers_, *this) &&
           !capsule_.IsSlopeTooSteep(
               engine_.body(hit.mBodyID)
                   .GetWorldSpaceSurfaceNormal(hit.mSubShapeID2, ray.GetPointOnRay(hit.mFraction)));
}

/// Follows a slope or stairs down, but does not roll round the edge of a drop.
void Gait::keep_to_floor(double level_travel) {
    constexpr double margin = 0.02;
    const double slope_drop = level_travel * std::tan(glm::radians(std::min(part_.max_slope_degrees, 80.0))) + margin;
    const double drop =
        floor_is_within(2 * part_.step_height + slope_drop) ? part_.step_height + slope_drop : slope_drop;
    capsule_.StickToFloor(to_jolt(-up * drop), trees_, layers_, *this, {}, engine_.scratch());
}

/// To a capsule an edge is rounded off, and so is met lower than its top. To a ray it is sharp.
double Gait::top_of_edge(const Vec3& contact, const Vec3& across) const {
    constexpr double reach = 0.1;
    const JPH::RRayCast ray(to_jolt(contact + across * 0.01 + up * reach), to_jolt(-up * reach));
    JPH::RayCastResult hit;
    const bool met = engine_.system().GetNarrowPhaseQueryNoLock().CastRay(ray, hit, trees_, layers_, *this);
    return contact.y + (met ? reach * (1 - hit.mFraction) : 0);
}

/// Both are level displacements.
bool Gait::climb_step(const Vec3& wanted, const Vec3& achieved, double dt) {
    const Vec3 ahead = unit_or_zero(wanted / dt);
    const double short_by = glm::length(wanted) - std::max(0.0, glm::dot(achieved, ahead));
    if (part_.step_height == 0 || !(short_by > 0.01 * glm::length(wanted)) ||
        !capsule_.CanWalkStairs(to_jolt(wanted / dt))) {
        return false;
    }
    // The top of the step is looked for straight across its edge, at whatever angle that is met.
    Vec3 across = ahead;
    double forward = std::max(short_by, 2e-4);
    for (const JPH::CharacterVirtual::Contact& contact : capsule_.GetActiveContacts()) {
        const Vec3 inwards = -unit_or_zero(level(from_jolt(contact.mContactNormal)));
        const double squareness = glm::dot(inwards, ahead);
        if (contact.mHadCollision && capsule_.IsSlopeTooSteep(contact.mSurfaceNormal) && squareness > 0.25) {
            across = inwards;
            // However slowly it walks, its foot must get past the padding to come down on the edge.
            const Vec3 edge = from_jolt(contact.mPosition) - position();
            const double below_centre = std::clamp(part_.radius - edge.y, 0.0, part_.radius);
            const double gap =
                glm::length(level(edge)) - std::sqrt(part_.radius * part_.radius - below_centre * below_centre);
            forward = std::max(forward, (gap + character_padding / 4) / squareness);
        }
    }
    const double probe = part_.radius * (1 - std::sin(glm::radians(part_.max_slope_degrees)) / 2) + forward;
    const JPH::Vec3 before = capsule_.GetPosition();
    const std::optional<double> highest = std::exchange(highest_step_, std::nullopt);
    if (!capsule_.WalkStairs(static_cast<float>(dt), to_jolt(up * (part_.step_height + step_tolerance)),
                             to_jolt(ahead * forward), to_jolt(across * probe), JPH::Vec3::sZero(), trees_, layers_,
                             *this, {}, engine_.scratch())) {
        return false;
    }
    // Jolt lifts the capsule by the step's height, and its round foot then gets onto a higher one still.
    if (top_of_edge(from_jolt(capsule_.GetGroundPosition()), across) > highest) {
        capsule_.SetPosition(before);
        capsule_.RefreshContacts(trees_, layers_, *this, {}, engine_.scratch());
        return false;
    }
    return true;
}

/// Jolt also counts hanging by the side of its foot from an edge whose top is level.
bool Gait::is_firmly_held() const {
    bool on_edge = false;
    for (const JPH::CharacterVirtual::Contact& contact : capsule_.GetActiveContacts()) {
        if (contact.mHadCollision && !capsule_.IsSlopeTooSteep(contact.mContactNormal)) {
            return true;
        }
        on_edge = on_edge || (contact.mHadCollision && !capsule_.IsSlopeTooSteep(contact.mSurfaceNormal));
    }
    // Otherwise it may be wedged between two slopes.
    return !on_edge && capsule_.GetGroundState() == JPH::CharacterBase::EGroundState::OnGround;
}

void Gait::lose_blocked_velocity() {
    Vec3& velocity = part_.air_velocity;
    for (const JPH::CharacterVirtual::Contact& contact : capsule_.GetActiveContacts()) {
        const Vec3 normal = from_jolt(contact.mContactNormal);
        if (contact.mHadCollision && normal.y < -0.5) {
            velocity.y = std::min(velocity.y, 0.0);
        } else if (contact.mHadCollision && capsule_.IsSlopeTooSteep(contact.mContactNormal)) {
            velocity = without_entering(velocity, unit_or_zero(level(normal)));
        }
    }
}

void Gait::note_ground(bool grounded) {
    const Vec3 normal = from_jolt(capsule_.GetGroundNormal());
    const bool slips = capsule_.GetGroundState() == JPH::CharacterBase::EGroundState::OnSteepGround;
    part_.grounded = grounded;
    part_.ground = grounded ? entity_of(engine_.body(capsule_.GetGroundBodyID())) : Entity();
    part_.ground_normal = grounded && !capsule_.IsSlopeTooSteep(capsule_.GetGroundNormal()) ? normal : up;
    part_.foothold = grounded ? std::clamp(capsule_.GetGroundPosition().GetY() - position().y, 0.0, part_.radius) : 0;
    part_.downhill = slips && !grounded ? unit_or_zero(level(normal)) : Vec3(0);
    if (grounded) {
        part_.air_velocity = Vec3(0);
    }
}

void Gait::walk(double dt) {
    const bool standing =
        part_.grounded && part_.air_velocity.y <= 0 && part_.desired_velocity.y <= 0 && gravity_.y <= 0;
    const Vec3 start = position();
    if (standing) {
        const Vec3 wish = level(part_.desired_velocity);
        highest_step_ = start.y + part_.foothold + part_.step_height + step_tolerance;
        striding_ = true;
        slide(wish, dt);
        striding_ = false;
        push_bodies(wish + part_.ground_velocity, dt);
        const Vec3 achieved = level(position() - start);
        if (!capsule_.IsSupported()) {
            keep_to_floor(glm::length(achieved));
        }
        const bool climbed = climb_step(wish * dt, achieved, dt);
        highest_step_.reset();
        // On the edge of a stair it is held too steeply to stand, but is still on the stairs.
        note_ground(!capsule_.GetGroundBodyID().IsInvalid() &&
                    (climbed || is_firmly_held() || floor_is_within(2 * part_.step_height)));
        return;
    }
    // The mean over the step, so that a jump's height does not depend on the tick's length.
    const Vec3 mean = part_.air_velocity + gravity_ * (dt / 2);
    part_.air_velocity = limited(part_.air_velocity + gravity_ * dt, top_walking_speed);
    // Pushing against a steep slope must not hold it up.
    slide(without_entering(part_.desired_velocity, part_.downhill) + mean, dt);
    push_bodies(part_.desired_velocity + mean, dt);
    lose_blocked_velocity();
    note_ground(mean.y + part_.desired_velocity.y <= 0 && is_firmly_held());
}

void Gait::weigh_down_ground(double dt) {
    const JPH::Body* ground = space_.solid_of(part_.ground);
    if (ground == nullptr || !ground->IsDynamic()) {
        return;
    }
    // A man's whole weight on a tin can is more than the solver can settle.
    constexpr double most_times_its_mass = 8;
    const double mass = std::min(part_.mass, most_times_its_mass / ground->GetMotionProperties()->GetInverseMass());
    engine_.bodies().AddImpulse(ground->GetID(), to_jolt(gravity_ * mass * dt), capsule_.GetGroundPosition());
    pushed_.push_back(ground->GetID());
}

double Gait::go(double dt) {
    const Vec3 start = position();
    const double turn = ride_ground(dt);
    const int steps = steps_in(dt);
    for (int step = 0; step < steps; ++step) {
        const bool was_grounded = part_.grounded;
        walk(dt / steps);
        if (was_grounded && !part_.grounded) {
            part_.air_velocity =
                limited(part_.air_velocity + std::exchange(part_.ground_velocity, Vec3(0)), top_walking_speed);
        }
    }
    weigh_down_ground(dt);
    part_.velocity = (position() - start) / dt;
    return turn;
}

} // namespace cairn
