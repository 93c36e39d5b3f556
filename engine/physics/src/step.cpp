// One tick of a Space.
#include "characters.hpp"
#include "joints.hpp"
#include "poses.hpp"
#include "space.hpp"
#include "triggers.hpp"

namespace cairn {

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
        Link* link = links_.find(entity);
        if (link != nullptr && !link->driven_from) {
            // Its last move is over: it goes back to its own velocities.
            set_velocities(entity, parts_.find(entity)->velocity, parts_.find(entity)->angular_velocity);
        }
        return link == nullptr || !link->driven_from;
    });
    std::ranges::sort(driven_, {}, &Entity::index);
    driven_.erase(std::ranges::unique(driven_).begin(), driven_.end());
    for (const Entity entity : driven_) {
        Link& link = *links_.find(entity);
        const Pose from = *std::exchange(link.driven_from, std::nullopt);
        triggers_->note_mover(entity, link.pose.position - from.position);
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
    CAIRN_TRY(joints_->fasten_waiting());
    for (const Entity entity : world_.doomed) {
        if (const JPH::Body* body = solid_of(entity)) {
            engine_->wake_around(*body);
            engine_->bodies().SetObjectLayer(body->GetID(),
                                             object_layer(tree_of(body->GetObjectLayer()), NamedLayers::gone));
        }
    }
    drive_kinematic_bodies();
    engine_->settle();
    CAIRN_TRY(simulate());
    CAIRN_TRY(follow_bodies());
    // Characters walk through the world as this tick leaves it, and triggers are where those have carried them.
    CAIRN_TRY(characters_->step());
    CAIRN_TRY(sync());
    triggers_->review();
    return {};
}

Status Space::simulate() {
    const bool listened_to = touches_.prepare([this](Entity a, Entity b) {
        const JPH::Body* first = solid_of(a) != nullptr ? solid_of(a) : terrains_.body_of(a);
        const JPH::Body* second = solid_of(b) != nullptr ? solid_of(b) : terrains_.body_of(b);
        return first != nullptr && second != nullptr && !first->IsActive() && !second->IsActive() &&
               (first->IsDynamic() || second->IsDynamic());
    });

    // Those that fall asleep in the step have moved in it too.
    engine_->system().GetActiveBodies(JPH::EBodyType::RigidBody, stepped_);
    const int steps = steps_in(world_.dt);
    for (int step = 0; step < steps; ++step) {
        CAIRN_TRY(engine_->step(world_.dt / steps, listened_to ? &touches_ : nullptr));
        joints_->break_strained(world_.dt / steps);
    }
    return {};
}

Status Space::follow_bodies() {
    const JPH::PhysicsSystem& system = engine_->system();
    const auto body_of = [&](JPH::BodyID id) { return system.GetBodyLockInterfaceNoLock().TryGetBody(id); };
    const auto with_depth = [&](Entity entity) { return std::pair(world_.hierarchy.depth(entity), entity); };
    const auto follow = [&](Entity entity) -> Status {
        Link* link = links_.find(entity);
        Status followed = link != nullptr && world_.entities.alive(entity) ? follow_body(entity, *link) : Status();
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
            const Link* link = links_.find(entity);
            triggers_->note_moved(entity);
            if (link == nullptr || !world_.hierarchy.parent(entity) ||
                (world_.transforms.world_position(entity) == link->pose.position &&
                 world_.transforms.world_rotation(entity) == link->pose.rotation)) {
                watch(entity);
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
    if (triggers_->any()) {
        triggers_->note_mover(entity, from_jolt(body.GetPosition()) - link.pose.position);
        triggers_->note_moved(entity);
    }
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
    Result<Pose> pose = collider_pose(world_, entity);
    CAIRN_TRY(pose);
    link.pose.position = pose->position;
    link.pose.rotation = pose->rotation;
    return {};
}

} // namespace cairn
