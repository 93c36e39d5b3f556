#include "character_mover.hpp"

#include "bodies/poses.hpp"
#include "jolt/seam_filter.hpp"
#include "physics_world.hpp"

#include <Jolt/Physics/Collision/CastResult.h>
#include <Jolt/Physics/Collision/CollideShape.h>
#include <Jolt/Physics/Collision/RayCast.h>

namespace cairn {
namespace {

/// The fraction of its height that is under water while it swims.
constexpr double floating_depth = 0.75;

constexpr Vec3 up{0, 1, 0};
constexpr double max_character_speed = 1000;
/// Tolerance on `step_height` for rounding errors, in metres.
constexpr double step_tolerance = 0.01;

Vec3 horizontal(const Vec3& vector) {
    return {vector.x, 0, vector.z};
}

Vec3 normalize_or_zero(const Vec3& vector) {
    return glm::length(vector) > 1e-6 ? glm::normalize(vector) : Vec3(0);
}

/// Removes the component of `velocity` that points into a surface.
Vec3 clip_velocity(const Vec3& velocity, const Vec3& normal) {
    return velocity - normal * std::min(0.0, glm::dot(velocity, normal));
}

} // namespace

CharacterMover::CharacterMover(PhysicsWorld& physics, Character& part, JPH::CharacterVirtual& capsule,
                               const JPH::Body& own, std::vector<JPH::BodyID>& pushed)
    : physics_(physics), jolt_(*physics.jolt()), part_(part), capsule_(capsule), own_body_(own), pushed_(pushed),
      tree_filter_(jolt_.system().GetDefaultBroadPhaseLayerFilter(own.GetObjectLayer())),
      layer_filter_(jolt_.system().GetDefaultLayerFilter(own.GetObjectLayer())),
      gravity_(physics.gravity() * part.gravity_scale) {
    capsule_.SetListener(this);
    capsule_.SetMaxSlopeAngle(static_cast<float>(glm::radians(part.max_slope_degrees)));
    capsule_.SetMaxStrength(static_cast<float>(part.strength));
}

CharacterMover::~CharacterMover() {
    capsule_.SetListener(nullptr);
}

bool CharacterMover::ShouldCollideLocked(const JPH::Body& body) const {
    return body.GetCollisionGroup().GetGroupID() != own_body_.GetCollisionGroup().GetGroupID() &&
           !(is_carried_ && entity_of(body) == part_.ground) &&
           !physics_.ignores(entity_of(own_body_), entity_of(body));
}

void CharacterMover::OnAdjustBodyVelocity(const JPH::CharacterVirtual* /*character*/, const JPH::Body& body,
                                          JPH::Vec3& linear, JPH::Vec3& angular) {
    // Kinematic bodies and the ground have already moved. For other bodies, the velocity gives the force of a hit.
    if (body.IsKinematic() || entity_of(body) == part_.ground) {
        linear = angular = JPH::Vec3::sZero();
    }
}

/// Rejects the edge of a flush neighbouring floor tile, which would deflect the capsule's round base upwards.
bool CharacterMover::OnContactValidate(const JPH::CharacterVirtual* /*character*/, const JPH::BodyID& id,
                                       const JPH::SubShapeID& sub_shape) {
    if (!is_on_ground_ || (id == capsule_.GetGroundBodyID() && sub_shape == capsule_.GetGroundSubShapeID())) {
        return true;
    }
    const JPH::Vec3 normal = capsule_.GetGroundNormal();
    const JPH::Vec3 foot = to_jolt(position() + (up - from_jolt(normal)) * (part_.radius + character_padding));
    return !is_flush_ahead(jolt_.body(id), sub_shape,
                           {foot, static_cast<float>(part_.radius), capsule_.GetGroundPosition(), normal});
}

void CharacterMover::OnContactAdded(const JPH::CharacterVirtual* /*character*/, const JPH::BodyID& id,
                                    const JPH::SubShapeID& /*sub_shape*/, JPH::RVec3Arg /*point*/,
                                    JPH::Vec3Arg /*normal*/, JPH::CharacterContactSettings& settings) {
    const JPH::Body& body = jolt_.body(id);
    // By default, Jolt would let a bullet push the character along at the bullet's speed.
    settings.mCanPushCharacter =
        !body.IsDynamic() || entity_of(body) == part_.ground || physics_.shoves(entity_of(body), entity_of(own_body_));
    // Jolt would also apply the character's full strength in each of a tick's several sweeps. See `push_bodies`.
    settings.mCanReceiveImpulses = false;
}

void CharacterMover::OnContactPersisted(const JPH::CharacterVirtual* character, const JPH::BodyID& id,
                                        const JPH::SubShapeID& sub_shape, JPH::RVec3Arg point, JPH::Vec3Arg normal,
                                        JPH::CharacterContactSettings& settings) {
    OnContactAdded(character, id, sub_shape, point, normal, settings);
}

/// Stops the capsule's round base from sliding up over every edge that is lower than its radius.
void CharacterMover::OnContactSolve(const JPH::CharacterVirtual* /*character*/, const JPH::BodyID& /*id*/,
                                    const JPH::SubShapeID& /*sub_shape*/, JPH::RVec3Arg point, JPH::Vec3Arg normal,
                                    JPH::Vec3Arg /*surface_velocity*/, const JPH::PhysicsMaterial* /*material*/,
                                    JPH::Vec3Arg velocity, JPH::Vec3& deflected) {
    if (highest_step_ && point.GetY() > *highest_step_ && capsule_.IsSlopeTooSteep(normal) &&
        deflected.GetY() > std::max(velocity.GetY(), 0.0F)) {
        deflected = to_jolt(clip_velocity(from_jolt(velocity), normalize_or_zero(horizontal(from_jolt(normal)))));
    }
}

bool CharacterMover::has_room_for(const JPH::Shape& shape) const {
    JPH::AllHitCollisionCollector<JPH::CollideShapeCollector> found;
    capsule_.CheckCollision(capsule_.GetPosition(), JPH::Quat::sIdentity(), JPH::Vec3::sZero(), 0, &shape,
                            capsule_.GetPosition(), found, tree_filter_, layer_filter_, *this, {});
    return std::ranges::none_of(found.mHits, [&](const JPH::CollideShapeResult& hit) {
        return hit.mPenetrationDepth > 0 && hit.mContactPointOn2.GetY() > part_.crouched_height() - part_.radius;
    });
}

void CharacterMover::slide(const Vec3& velocity, double dt) {
    capsule_.SetLinearVelocity(to_jolt(velocity));
    // Gravity is zero because Jolt uses it only to push on the ground, which `apply_weight` does instead.
    capsule_.Update(static_cast<float>(dt), JPH::Vec3::sZero(), tree_filter_, layer_filter_, *this, {},
                    jolt_.temp_allocator());
}

/// Accelerates the dynamic bodies that the character walked into up to its own speed, limited by its strength.
void CharacterMover::push_bodies(const Vec3& velocity, double dt) {
    double impulse_left = part_.strength * dt;
    for (const JPH::CharacterVirtual::Contact& contact : capsule_.GetActiveContacts()) {
        const JPH::Body& body = jolt_.body(contact.mBodyB);
        if (!body.IsDynamic() || !is_touching(contact) || !capsule_.IsSlopeTooSteep(contact.mContactNormal)) {
            continue;
        }
        const JPH::Vec3 inwards = to_jolt(-normalize_or_zero(horizontal(from_jolt(contact.mContactNormal))));
        // Push at the height of the body's centre of mass, so that a crate slides and does not topple.
        const JPH::Vec3 arm = to_jolt(horizontal(from_jolt(contact.mPosition - body.GetCenterOfMassPosition())));
        const JPH::Vec3 twist = arm.Cross(inwards);
        const double inverse_mass =
            body.GetMotionProperties()->GetInverseMass() + body.GetInverseInertia().Multiply3x3(twist).Dot(twist);
        const double closing =
            std::min(to_jolt(velocity).Dot(inwards), (to_jolt(velocity) - body.GetPointVelocityCOM(arm)).Dot(inwards));
        if (const double impulse = std::min(closing / inverse_mass, impulse_left); impulse > 0) {
            impulse_left -= impulse;
            jolt_.body_interface().AddImpulse(body.GetID(), inwards * static_cast<float>(impulse),
                                              body.GetCenterOfMassPosition() + arm);
            pushed_.push_back(body.GetID());
        }
    }
}

/// Follows the point of the ground that the character stood on. Returns the ground's rotation about Y, in radians.
double CharacterMover::move_with_ground(double dt) {
    part_.ground_velocity = Vec3(0);
    const JPH::Body* ground = physics_.body_of(part_.ground);
    if (ground == nullptr || !ground->IsActive()) {
        return 0;
    }
    const Vec3 centre = from_jolt(ground->GetCenterOfMassPosition());
    const Vec3 spin = from_jolt(ground->GetAngularVelocity());
    const Vec3 shift = from_jolt(ground->GetLinearVelocity()) * dt;
    const Vec3 arm = position() - (centre - shift);
    const Quat turn = spin != Vec3(0) ? glm::angleAxis(glm::length(spin) * dt, glm::normalize(spin)) : no_rotation;
    // A ball or a barrel rolls under the character without throwing it off.
    const bool rolls = ground->IsDynamic() && glm::length(spin) > 2;
    part_.ground_velocity = clamp_length((shift + (rolls ? Vec3(0) : turn * arm - arm)) / dt, max_character_speed);
    if (part_.ground_velocity != Vec3(0)) {
        is_carried_ = true;
        slide(part_.ground_velocity, dt);
        is_carried_ = false;
    }
    // A plank that wobbles underfoot does not turn it, but a boat does.
    const bool is_deck =
        ground->IsKinematic() || (!rolls && part_.mass * ground->GetMotionProperties()->GetInverseMass() <= 0.5);
    return is_deck ? spin.y * dt : 0;
}

bool CharacterMover::floor_is_within(double depth) const {
    const JPH::RRayCast ray(to_jolt(position() + up * part_.radius), to_jolt(-up * (part_.radius + depth)));
    JPH::RayCastResult hit;
    return jolt_.system().GetNarrowPhaseQueryNoLock().CastRay(ray, hit, tree_filter_, layer_filter_, *this) &&
           !capsule_.IsSlopeTooSteep(
               jolt_.body(hit.mBodyID).GetWorldSpaceSurfaceNormal(hit.mSubShapeID2, ray.GetPointOnRay(hit.mFraction)));
}

/// Follows a slope or stairs downwards, but does not slide round the edge of a drop.
void CharacterMover::stick_to_floor(double horizontal_travel) {
    constexpr double margin = 0.02;
    const double slope_drop =
        horizontal_travel * std::tan(glm::radians(std::min(part_.max_slope_degrees, 80.0))) + margin;
    const double drop =
        floor_is_within(2 * part_.step_height + slope_drop) ? part_.step_height + slope_drop : slope_drop;
    capsule_.StickToFloor(to_jolt(-up * drop), tree_filter_, layer_filter_, *this, {}, jolt_.temp_allocator());
}

/// Finds an edge's height with a ray. A capsule sees the edge as rounded, and so touches it below its top.
double CharacterMover::top_of_edge(const Vec3& contact, const Vec3& across) const {
    constexpr double reach = 0.1;
    const JPH::RRayCast ray(to_jolt(contact + across * 0.01 + up * reach), to_jolt(-up * reach));
    JPH::RayCastResult hit;
    const bool has_hit =
        jolt_.system().GetNarrowPhaseQueryNoLock().CastRay(ray, hit, tree_filter_, layer_filter_, *this);
    return contact.y + (has_hit ? reach * (1 - hit.mFraction) : 0);
}

/// `wanted` and `achieved` are horizontal displacements.
bool CharacterMover::climb_step(const Vec3& wanted, const Vec3& achieved, double dt) {
    const Vec3 ahead = normalize_or_zero(wanted / dt);
    const double shortfall = glm::length(wanted) - std::max(0.0, glm::dot(achieved, ahead));
    if (part_.step_height == 0 || !(shortfall > 0.01 * glm::length(wanted)) ||
        !capsule_.CanWalkStairs(to_jolt(wanted / dt))) {
        return false;
    }
    // Probe for the top of the step perpendicular to its edge, whatever the angle of approach.
    Vec3 across = ahead;
    double forward = std::max(shortfall, 2e-4);
    for (const JPH::CharacterVirtual::Contact& contact : capsule_.GetActiveContacts()) {
        const Vec3 inwards = -normalize_or_zero(horizontal(from_jolt(contact.mContactNormal)));
        const double alignment = glm::dot(inwards, ahead);
        if (contact.mHadCollision && capsule_.IsSlopeTooSteep(contact.mSurfaceNormal) && alignment > 0.25) {
            across = inwards;
            // At any walking speed, the capsule must advance past its padding to come down on the edge.
            const Vec3 edge = from_jolt(contact.mPosition) - position();
            const double below_centre = std::clamp(part_.radius - edge.y, 0.0, part_.radius);
            const double gap =
                glm::length(horizontal(edge)) - std::sqrt(part_.radius * part_.radius - below_centre * below_centre);
            forward = std::max(forward, (gap + character_padding / 4) / alignment);
        }
    }
    const double probe = part_.radius * (1 - std::sin(glm::radians(part_.max_slope_degrees)) / 2) + forward;
    const JPH::Vec3 before = capsule_.GetPosition();
    const std::optional<double> highest = std::exchange(highest_step_, std::nullopt);
    if (!capsule_.WalkStairs(static_cast<float>(dt), to_jolt(up * (part_.step_height + step_tolerance)),
                             to_jolt(ahead * forward), to_jolt(across * probe), JPH::Vec3::sZero(), tree_filter_,
                             layer_filter_, *this, {}, jolt_.temp_allocator())) {
        return false;
    }
    // Jolt lifts the capsule by the step height, from where its round base can mount a still higher step.
    if (top_of_edge(from_jolt(capsule_.GetGroundPosition()), across) > highest) {
        capsule_.SetPosition(before);
        capsule_.RefreshContacts(tree_filter_, layer_filter_, *this, {}, jolt_.temp_allocator());
        return false;
    }
    return true;
}

/// Stricter than Jolt's ground state, which also counts hanging from a flat-topped edge by the capsule's side.
bool CharacterMover::has_stable_support() const {
    bool on_edge = false;
    for (const JPH::CharacterVirtual::Contact& contact : capsule_.GetActiveContacts()) {
        if (contact.mHadCollision && !capsule_.IsSlopeTooSteep(contact.mContactNormal)) {
            return true;
        }
        on_edge = on_edge || (contact.mHadCollision && !capsule_.IsSlopeTooSteep(contact.mSurfaceNormal));
    }
    // Otherwise the character may be wedged between two slopes.
    return !on_edge && capsule_.GetGroundState() == JPH::CharacterBase::EGroundState::OnGround;
}

void CharacterMover::clip_air_velocity() {
    Vec3& velocity = part_.air_velocity;
    for (const JPH::CharacterVirtual::Contact& contact : capsule_.GetActiveContacts()) {
        const Vec3 normal = from_jolt(contact.mContactNormal);
        if (contact.mHadCollision && normal.y < -0.5) {
            velocity.y = std::min(velocity.y, 0.0);
        } else if (contact.mHadCollision && capsule_.IsSlopeTooSteep(contact.mContactNormal)) {
            velocity = clip_velocity(velocity, normalize_or_zero(horizontal(normal)));
        }
    }
}

void CharacterMover::store_ground_state(bool grounded) {
    const Vec3 normal = from_jolt(capsule_.GetGroundNormal());
    const bool slips = capsule_.GetGroundState() == JPH::CharacterBase::EGroundState::OnSteepGround;
    part_.grounded = grounded;
    part_.ground = grounded ? entity_of(jolt_.body(capsule_.GetGroundBodyID())) : Entity();
    part_.ground_normal = grounded && !capsule_.IsSlopeTooSteep(capsule_.GetGroundNormal()) ? normal : up;
    part_.foothold = grounded ? std::clamp(capsule_.GetGroundPosition().GetY() - position().y, 0.0, part_.radius) : 0;
    part_.downhill = slips && !grounded ? normalize_or_zero(horizontal(normal)) : Vec3(0);
    if (grounded) {
        part_.air_velocity = Vec3(0);
    }
}

void CharacterMover::walk(double dt) {
    const bool standing =
        part_.grounded && part_.air_velocity.y <= 0 && part_.desired_velocity.y <= 0 && gravity_.y <= 0;
    const Vec3 start = position();
    if (standing) {
        const Vec3 desired = horizontal(part_.desired_velocity);
        highest_step_ = start.y + part_.foothold + part_.step_height + step_tolerance;
        is_on_ground_ = true;
        slide(desired, dt);
        is_on_ground_ = false;
        push_bodies(desired + part_.ground_velocity, dt);
        const Vec3 achieved = horizontal(position() - start);
        if (!capsule_.IsSupported()) {
            stick_to_floor(glm::length(achieved));
        }
        const bool climbed = climb_step(desired * dt, achieved, dt);
        highest_step_.reset();
        // On a stair's edge the contact normal is too steep to stand on, but the character is still on the stairs.
        store_ground_state(!capsule_.GetGroundBodyID().IsInvalid() &&
                           (climbed || has_stable_support() || floor_is_within(2 * part_.step_height)));
        return;
    }
    // Use the step's mean velocity, so that a jump's height does not depend on the tick's length.
    const Vec3 mean = part_.air_velocity + gravity_ * (dt / 2);
    part_.air_velocity = clamp_length(part_.air_velocity + gravity_ * dt, max_character_speed);
    // Walking into a steep slope must not stop the character from sliding down it.
    slide(clip_velocity(part_.desired_velocity, part_.downhill) + mean, dt);
    push_bodies(part_.desired_velocity + mean, dt);
    clip_air_velocity();
    store_ground_state(mean.y + part_.desired_velocity.y <= 0 && has_stable_support());
}

void CharacterMover::apply_weight(double dt) {
    const JPH::Body* ground = physics_.body_of(part_.ground);
    if (ground == nullptr || !ground->IsDynamic()) {
        return;
    }
    // The solver cannot settle a person's full weight on a body as light as a tin can.
    constexpr double max_mass_ratio = 8;
    const double mass = std::min(part_.mass, max_mass_ratio / ground->GetMotionProperties()->GetInverseMass());
    jolt_.body_interface().AddImpulse(ground->GetID(), to_jolt(gravity_ * mass * dt), capsule_.GetGroundPosition());
    pushed_.push_back(ground->GetID());
}

/// `depth` is that of the feet.
void CharacterMover::swim(double dt, const WaterPoint& water, double depth) {
    // In 1/s: how quickly it comes to its level, and takes on the water's velocity.
    constexpr double rise_rate = 3;
    constexpr double drag_rate = 6;
    constexpr double fastest_rise = 1.2;
    const double too_deep = depth - floating_depth * part_.height;
    Vec3 desired = part_.desired_velocity;
    desired.y = std::min(desired.y, std::max(rise_rate * too_deep, 0.0));
    const Vec3 drift = water.velocity + up * (desired.y < 0 ? 0 : std::min(rise_rate * too_deep, fastest_rise));
    part_.air_velocity = glm::mix(drift, part_.air_velocity, std::exp(-drag_rate * dt));
    slide(desired + part_.air_velocity, dt);
    push_bodies(desired + part_.air_velocity, dt);
    clip_air_velocity();
    store_ground_state(too_deep < 0 && has_stable_support());
}

double CharacterMover::move(double dt, const std::optional<WaterPoint>& water) {
    // Anything faster upwards is a leap out of the water.
    constexpr double leap_speed = 3;
    const Vec3 start = position();
    const double turn = move_with_ground(dt);
    const int steps = substep_count(dt);
    for (int step = 0; step < steps; ++step) {
        const double depth = water ? water->depth + start.y - position().y : 0;
        const double least = part_.swimming && !part_.grounded ? floating_depth / 2 : floating_depth;
        part_.swimming = water && depth > least * part_.height && part_.air_velocity.y - water->velocity.y < leap_speed;
        if (water && part_.swimming) {
            swim(dt / steps, *water, depth);
            continue;
        }
        const bool was_grounded = part_.grounded;
        walk(dt / steps);
        if (was_grounded && !part_.grounded) {
            part_.air_velocity =
                clamp_length(part_.air_velocity + std::exchange(part_.ground_velocity, Vec3(0)), max_character_speed);
        }
    }
    apply_weight(dt);
    part_.velocity = (position() - start) / dt;
    return turn;
}

} // namespace cairn
