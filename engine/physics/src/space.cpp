#include "space.hpp"

#include <Jolt/Physics/Body/BodyCreationSettings.h>

#include <cmath>

namespace cairn {
namespace {

constexpr double top_speed = 1000;
constexpr double top_spin = 200;

JPH::EMotionType to_jolt(Motion motion) {
    constexpr std::array types{JPH::EMotionType::Dynamic, JPH::EMotionType::Static, JPH::EMotionType::Kinematic};
    return types[static_cast<int>(motion)];
}

Vec3 limited(const Vec3& vector, double longest) {
    const double length = glm::length(vector);
    return length > longest ? vector * (longest / length) : vector;
}

bool has_velocity(const Body& part) {
    return part.velocity != Vec3(0) || part.angular_velocity != Vec3(0);
}

/// Changes whenever the entity or an ancestor jumps.
std::uint32_t jumps_above(const World& world, Entity entity) {
    std::uint32_t sum = 0;
    for (; entity; entity = world.hierarchy.parent(entity)) {
        sum = sum * 31 + world.transforms.jumps(entity);
    }
    return sum;
}

bool same_scale(const Vec3& a, const Vec3& b) {
    return glm::all(glm::lessThanEqual(glm::abs(a - b), 1e-6 * glm::abs(a)));
}

} // namespace

Space::Space(World& world, const PhysicsSettings& settings, JobPool& pool)
    : world_(world), settings_(settings), pool_(pool), parts_(store_of<Body>(world)),
      watcher_(world.transforms.add_watcher(/*hears_of_new=*/false)), touches_(world) {
    on_terrain_shutdown(world, [this](Entity entity) {
        if (engine_) {
            terrains_.remove(*engine_, entity);
        }
        return touches_.end_all(entity);
    });
}

void Space::set_gravity(const Vec3& gravity) {
    if (std::exchange(settings_.gravity, gravity) != gravity && engine_) {
        engine_->system().SetGravity(to_jolt(gravity));
        engine_->bodies().ActivateBodiesInAABox(JPH::AABox::sBiggest(), {},
                                                JPH::SpecifiedObjectLayerFilter(layers::moving));
    }
}

Space::Link* Space::link_of(Entity entity) {
    const PartStore::Slot slot = world_.entities.exists(entity) ? parts_.slot_of(entity) : PartStore::no_slot;
    return slot != PartStore::no_slot && std::cmp_less(slot, links_.size()) && links_[slot].body != nullptr
               ? &links_[slot]
               : nullptr;
}

Result<Pose> Space::world_pose(Entity entity) {
    if (!world_.hierarchy.parent(entity)) {
        return world_.transforms.local(entity);
    }
    const Affine& transform = world_.transforms.world(entity);
    if (!has_square_axes(Mat3(transform))) {
        return fail("a body cannot be sheared, and this one is: it is turned under entity {}, whose scale in the world "
                    "is uneven",
                    world_.entities.label(world_.hierarchy.parent(entity)));
    }
    if (!(glm::length(transform[3]) < 1e13)) {
        return fail("a body cannot be as far away as {}", describe(transform[3]));
    }
    Pose pose{.position = transform[3], .rotation = world_.transforms.world_rotation(entity)};
    const Mat3 turned = glm::mat3_cast(pose.rotation);
    pose.scale = {glm::dot(turned[0], transform[0]), glm::dot(turned[1], transform[1]),
                  glm::dot(turned[2], transform[2])};
    return pose;
}

Entity Space::carrier_of(Entity entity) {
    for (Entity above = entity; above; above = world_.hierarchy.parent(above)) {
        if (const Body* part = parts_.find(above); part != nullptr && part->motion == Motion::dynamic) {
            return above;
        }
    }
    return entity;
}

Status Space::build(Entity entity, bool names_shapes) {
    if (!engine_) {
        start_jolt();
        engine_ = std::make_unique<Engine>(settings_, pool_);
    }
    const Body& part = *parts_.find(entity);
    Result<Pose> pose = world_pose(entity);
    CAIRN_TRY(pose);
    auto collider = colliders_.get(part.shapes, pose->scale);
    if (!collider) {
        return names_shapes ? in_field(std::move(collider.error()), "shapes")
                            : std::unexpected(std::move(collider.error()));
    }

    JPH::BodyCreationSettings settings(collider->GetPtr(), to_jolt(pose->position), to_jolt(pose->rotation),
                                       to_jolt(part.motion),
                                       part.motion == Motion::fixed ? layers::fixed : layers::moving);
    settings.mUserData = std::bit_cast<JPH::uint64>(entity);
    settings.mCollisionGroup = engine_->group_of(entity, carrier_of(entity));
    settings.mOverrideMassProperties = JPH::EOverrideMassProperties::CalculateInertia;
    settings.mMassPropertiesOverride.mMass = static_cast<float>(part.mass);
    settings.mMaxLinearVelocity = top_speed;
    settings.mMaxAngularVelocity = top_spin;
    // Jolt sweeps such a body only in the steps in which it moves far for its size.
    settings.mMotionQuality = JPH::EMotionQuality::LinearCast;

    remove(entity);
    Result<JPH::Body*> body = engine_->add(settings);
    CAIRN_TRY(body);
    links_.resize(std::max<std::size_t>(links_.size(), parts_.slot_of(entity) + 1));
    links_[parts_.slot_of(entity)] = {.body = *body, .pose = *pose, .jumps = jumps_above(world_, entity)};
    world_.transforms.watch(watcher_, entity);
    tune(entity);
    if (part.motion != Motion::dynamic) {
        engine_->wake_around(**body);
    }
    return {};
}

void Space::remove(Entity entity) {
    if (Link* link = link_of(entity)) {
        engine_->remove(*link->body);
        *link = {};
    }
}

void Space::tune(Entity entity) {
    Body& part = *parts_.find(entity);
    JPH::Body& body = *link_of(entity)->body;
    body.SetFriction(static_cast<float>(part.friction));
    body.SetRestitution(static_cast<float>(part.restitution));
    if (!body.IsStatic()) {
        JPH::MotionProperties& motion = *body.GetMotionProperties();
        motion.SetLinearDamping(static_cast<float>(part.linear_damping));
        motion.SetAngularDamping(static_cast<float>(part.angular_damping));
        motion.SetGravityFactor(static_cast<float>(part.gravity_scale));
        engine_->bodies().ActivateBody(body.GetID());
    }
    set_velocities(entity, part.velocity, part.angular_velocity);
}

void Space::set_velocities(Entity entity, const Vec3& linear, const Vec3& angular) {
    Body& part = *parts_.find(entity);
    Link& link = *link_of(entity);
    const bool moves = !link.body->IsStatic();
    part.velocity = moves ? limited(linear, top_speed) : Vec3(0);
    part.angular_velocity = moves ? limited(angular, top_spin) : Vec3(0);
    part.sleeping = false;
    if (moves) {
        // Nothing would start a slow kinematic body again once sleep had stopped it.
        link.body->SetAllowSleeping(part.can_sleep && !(link.body->IsKinematic() && has_velocity(part)));
        engine_->bodies().SetLinearAndAngularVelocity(link.body->GetID(), to_jolt(part.velocity),
                                                      to_jolt(part.angular_velocity));
        // Jolt judges rest by distance moved, and would cut a gentle push short.
        if (has_velocity(part)) {
            link.body->ResetSleepTimer();
        }
        part.sleeping = !link.body->IsActive();
    }
}

Result<JPH::Body*> Space::placed_body(Entity entity) {
    CAIRN_TRY(sync());
    const Link* link = link_of(entity);
    return link != nullptr ? Result<JPH::Body*>(link->body) : fail("the body has not been started");
}

Status Space::sync() {
    // What a frame does to poses is not the simulation's.
    if (world_.frame_undo) {
        return {};
    }
    // Following one body can report those under it again.
    while (!moved_.empty() || world_.transforms.moved_count(watcher_) > 0) {
        if (moved_.empty()) {
            world_.transforms.take_moved(watcher_, moved_);
            std::ranges::sort(moved_, std::greater(), &Entity::index);
        }
        const Entity entity = moved_.back();
        moved_.pop_back();
        if (Link* link = link_of(entity); link != nullptr && world_.entities.alive(entity)) {
            Status followed = follow_entity(entity, *link);
            world_.transforms.watch(watcher_, entity);
            if (!followed) {
                return blame(world_, entity, "Body", std::move(followed.error()));
            }
        }
    }
    return {};
}

Status Space::follow_entity(Entity entity, Link& link) {
    Result<Pose> pose = world_pose(entity);
    CAIRN_TRY(pose);
    if (!same_scale(pose->scale, link.pose.scale)) {
        return build(entity);
    }
    if (link.body->IsDynamic() && glm::distance(pose->position, link.pose.position) > 1e-6) {
        world_.transforms.jump(entity);
    }
    const std::uint32_t jumps = jumps_above(world_, entity);
    const bool jumped = std::exchange(link.jumps, jumps) != jumps;
    if (jumped) {
        link.driven_from.reset();
    }
    if (pose->position == link.pose.position && pose->rotation == link.pose.rotation) {
        return {};
    }
    if (link.body->IsKinematic() && !jumped && !link.driven_from) {
        link.driven_from = link.pose;
        driven_.push_back(entity);
    }
    link.pose.position = pose->position;
    link.pose.rotation = pose->rotation;
    link.body->SetCollisionGroup(engine_->group_of(entity, carrier_of(entity)));
    engine_->wake_around(*link.body);
    engine_->bodies().SetPositionAndRotation(link.body->GetID(), to_jolt(pose->position), to_jolt(pose->rotation),
                                             JPH::EActivation::Activate);
    engine_->wake_around(*link.body);
    return {};
}

Status Space::follow_terrains() {
    auto buried = terrains_.follow(world_, *engine_);
    CAIRN_TRY(buried);
    for (const auto& [entity, rise] : *buried) {
        CAIRN_TRY(
            world_.transforms.set_world_position(entity, world_.transforms.world_position(entity) + Vec3(0, rise, 0)));
    }
    return sync();
}

/// `sync` has put these bodies at their goals, for ray casts to find. The step must take them there from where they
/// were, so that they push and carry what they touch.
void Space::drive_kinematic_bodies() {
    JPH::BodyInterface& bodies = engine_->bodies();
    std::erase_if(driven_, [&](Entity entity) {
        Link* link = link_of(entity);
        if (link != nullptr && !link->driven_from) {
            // Its last move is over: it goes back to its own velocities.
            set_velocities(entity, parts_.find(entity)->velocity, parts_.find(entity)->angular_velocity);
        }
        return link == nullptr || !link->driven_from;
    });
    std::ranges::sort(driven_, {}, &Entity::index);
    driven_.erase(std::ranges::unique(driven_).begin(), driven_.end());
    for (const Entity entity : driven_) {
        Link& link = *link_of(entity);
        const Pose from = *std::exchange(link.driven_from, std::nullopt);
        bodies.SetPositionAndRotation(link.body->GetID(), to_jolt(from.position), to_jolt(from.rotation),
                                      JPH::EActivation::Activate);
        const Body& part = *parts_.find(entity);
        const double spin = glm::length(part.angular_velocity);
        const Quat turn = spin > 0 ? glm::angleAxis(spin * world_.dt, part.angular_velocity / spin) : no_rotation;
        bodies.MoveKinematic(link.body->GetID(), to_jolt(link.pose.position + part.velocity * world_.dt),
                             to_jolt(turn * link.pose.rotation), static_cast<float>(world_.dt));
    }
}

Status Space::step() {
    if (!engine_) {
        return {};
    }
    CAIRN_TRY(sync());
    CAIRN_TRY(follow_terrains());
    for (const Entity entity : world_.doomed) {
        if (const Link* link = link_of(entity)) {
            engine_->wake_around(*link->body);
            engine_->bodies().SetObjectLayer(link->body->GetID(), layers::gone);
        }
    }
    drive_kinematic_bodies();
    engine_->settle();

    const bool listened_to = touches_.prepare([this](Entity a, Entity b) {
        const JPH::Body* first = link_of(a) != nullptr ? link_of(a)->body : terrains_.body_of(a);
        const JPH::Body* second = link_of(b) != nullptr ? link_of(b)->body : terrains_.body_of(b);
        return first != nullptr && second != nullptr && !first->IsActive() && !second->IsActive() &&
               (first->IsDynamic() || second->IsDynamic());
    });
    engine_->system().SetContactListener(listened_to ? &touches_ : nullptr);

    // Those that fall asleep in the step have moved in it too.
    engine_->system().GetActiveBodies(JPH::EBodyType::RigidBody, stepped_);
    CAIRN_TRY(engine_->step(world_.dt));
    return follow_bodies();
}

Status Space::follow_bodies() {
    const JPH::PhysicsSystem& system = engine_->system();
    const auto body_of = [&](JPH::BodyID id) { return system.GetBodyLockInterfaceNoLock().TryGetBody(id); };
    const auto with_depth = [&](Entity entity) { return std::pair(world_.hierarchy.depth(entity), entity); };
    const auto follow = [&](Entity entity) -> Status {
        Status followed = world_.entities.alive(entity) ? follow_body(entity, *link_of(entity)) : Status();
        return followed ? followed : blame(world_, entity, "Body", std::move(followed.error()));
    };

    const std::span active(system.GetActiveBodiesUnsafe(JPH::EBodyType::RigidBody),
                           system.GetNumActiveBodies(JPH::EBodyType::RigidBody));
    // Usually no body has fallen asleep or woken, and the lists say so without a look at any of them.
    const auto asleep_end =
        std::ranges::equal(stepped_, active)
            ? stepped_.begin()
            : std::ranges::remove_if(stepped_, [&](JPH::BodyID id) { return body_of(id)->IsActive(); }).begin();
    by_depth_.clear();
    for (const std::span ids : {std::span<const JPH::BodyID>(stepped_.begin(), asleep_end), active}) {
        for (std::size_t i = 0; i < ids.size(); ++i) {
            // Half of them were last written by other cores.
            __builtin_prefetch(body_of(ids[std::min(i + 8, ids.size() - 1)]));
            if (const Entity entity = entity_of(*body_of(ids[i])); world_.hierarchy.parent(entity)) {
                by_depth_.push_back(with_depth(entity));
            } else {
                CAIRN_TRY(follow(entity));
            }
        }
    }

    // A body under another is placed after it. A dynamic one keeps its own place in the world, even asleep; a static
    // or kinematic one is carried along, at the next sync.
    do {
        std::ranges::sort(by_depth_, {}, &std::pair<int, Entity>::first);
        for (const auto& [depth, entity] : by_depth_) {
            CAIRN_TRY(follow(entity));
        }
        by_depth_.clear();
        world_.transforms.take_moved(watcher_, reported_);
        for (const Entity entity : reported_) {
            const Link* link = link_of(entity);
            if (link == nullptr || !world_.hierarchy.parent(entity) ||
                (world_.transforms.world_position(entity) == link->pose.position &&
                 world_.transforms.world_rotation(entity) == link->pose.rotation)) {
                world_.transforms.watch(watcher_, entity);
            } else if (link->body->IsDynamic() && world_.entities.alive(entity)) {
                by_depth_.push_back(with_depth(entity));
            } else {
                moved_.push_back(entity);
            }
        }
    } while (!by_depth_.empty());
    return {};
}

Status Space::follow_body(Entity entity, Link& link) {
    const JPH::Body& body = *link.body;
    Body& part = *parts_.find(entity);
    part.sleeping = !body.IsActive();
    if (body.IsDynamic()) {
        part.velocity = from_jolt(body.GetLinearVelocity());
        part.angular_velocity = from_jolt(body.GetAngularVelocity());
    } else if (!has_velocity(part)) {
        // Only a script moves it, and its doubles are not to be rounded to Jolt's floats.
        return {};
    }
    Transforms& transforms = world_.transforms;
    if (!world_.hierarchy.parent(entity)) {
        link.pose.position = from_jolt(body.GetPosition());
        link.pose.rotation = from_jolt(body.GetRotation());
        Pose& pose = transforms.edit_unheard_by(watcher_, entity);
        pose.position = link.pose.position;
        pose.rotation = link.pose.rotation;
        return {};
    }
    transforms.watch(watcher_, entity);
    CAIRN_TRY(transforms.set_world_position(entity, from_jolt(body.GetPosition())));
    transforms.set_world_rotation(entity, from_jolt(body.GetRotation()));
    Result<Pose> pose = world_pose(entity);
    CAIRN_TRY(pose);
    link.pose.position = pose->position;
    link.pose.rotation = pose->rotation;
    return {};
}

} // namespace cairn
