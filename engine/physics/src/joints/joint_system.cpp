#include "joint_system.hpp"

#include "bodies/body_system.hpp"
#include "jolt/archive_recorder.hpp"
#include "physics_world.hpp"

#include <ranges>

namespace cairn {

void JointSystem::add(Entity entity) {
    remove(entity);
    const Joint& part = *states_.parts.find(entity);
    if (part.broken) {
        return;
    }
    states_.put(entity, {part.body, part.other});
    const std::uint64_t serial = world_.entities.serial(entity);
    for (const Entity end : {part.body, part.other}) {
        by_body_[{std::bit_cast<std::uint64_t>(end), serial}] = entity;
    }
    pending_[serial] = entity;
}

void JointSystem::remove(Entity entity) {
    State* state = states_.find(entity);
    if (state == nullptr) {
        return;
    }
    destroy_constraint(*state);
    const std::uint64_t serial = world_.entities.serial(entity);
    for (const Entity end : {state->body, state->other}) {
        by_body_.erase({std::bit_cast<std::uint64_t>(end), serial});
    }
    pending_.erase(serial);
    breakable_.erase(serial);
    *state = {};
}

void JointSystem::apply_settings(Entity entity) {
    const State* state = states_.find(entity);
    if (state == nullptr || state->constraint == nullptr) {
        return;
    }
    const Joint& part = *states_.parts.find(entity);
    state->constraint->apply_settings(part);
    wake(*state);
    if (part.break_force || part.break_torque) {
        breakable_[world_.entities.serial(entity)] = entity;
    } else {
        breakable_.erase(world_.entities.serial(entity));
    }
}

void JointSystem::wake(const State& state) {
    physics_.jolt()->body_interface().ActivateConstraint(state.constraint);
}

void JointSystem::destroy_constraint(State& state) {
    if (state.constraint != nullptr) {
        wake(state);
        state.angle = state.constraint->angle();
        physics_.jolt()->system().RemoveConstraint(state.constraint);
        state.constraint = nullptr;
    }
}

void JointSystem::detach_from(Entity body) {
    for (const auto& [key, joint] : joints_of(body)) {
        destroy_constraint(*states_.find(joint));
        pending_[key.second] = joint;
    }
}

void JointSystem::break_joints_of(Entity body) {
    while (has_joints(body)) {
        const Entity joint = joints_of(body).front().second;
        states_.parts.find(joint)->broken = true;
        remove(joint);
    }
}

bool JointSystem::has_joints(Entity body) const {
    return !joints_of(body).empty();
}

bool JointSystem::disables_collision(Entity a, Entity b) {
    return std::ranges::any_of(joints_of(a) | std::views::values, [&](Entity joint) {
        const Joint& part = *states_.parts.find(joint);
        return !part.collide && (part.body == b || part.other == b);
    });
}

Result<JointRest> JointSystem::compute_rest(Entity entity, const Joint& part) {
    const Affine& frame = world_.transforms.world(entity);
    const Vec3 axis = Mat3(frame) * part.axis;
    if (!std::isnormal(glm::length(axis))) {
        return fail("its axis has no direction at the entity's scale");
    }
    const Pose& own = physics_.bodies().pose_of(part.body);
    const Pose other = part.other ? physics_.bodies().pose_of(part.other) : Pose();
    const Vec3 anchor = transform_point(frame, part.anchor);
    const Vec3 other_anchor = part.other_anchor || part.type == JointType::distance
                                  ? transform_point(to_affine(other), part.other_anchor.value_or(Vec3(0)))
                                  : anchor;
    const auto to_local = [](const Pose& pose, const Vec3& point) {
        return glm::conjugate(pose.rotation) * (point - pose.position) / pose.scale;
    };
    const JointRest rest{to_local(own, anchor), glm::normalize(glm::conjugate(own.rotation) * look_rotation(axis)),
                         to_local(other, other_anchor),
                         glm::normalize(glm::conjugate(other.rotation) * look_rotation(axis)),
                         glm::distance(anchor, other_anchor)};
    if (!(glm::length(rest.position) + glm::length(rest.other_position) + rest.length < 1e9)) {
        return fail("its anchor, at {}, is too far from its bodies", describe(anchor));
    }
    return rest;
}

void JointSystem::create_constraint(Entity entity, const JointRest& rest) {
    State& state = *states_.find(entity);
    const auto end = [&](Entity body, const Vec3& position, const Quat& rotation) {
        if (!body) {
            return JointEnd{JPH::Body::sFixedToWorld, position, rotation};
        }
        physics_.bodies().update_collision_group(body);
        return JointEnd{*physics_.body_of(body), position * physics_.bodies().pose_of(body).scale, rotation};
    };
    state.constraint =
        new JointConstraint(states_.parts.find(entity)->type, end(state.body, rest.position, rest.rotation),
                            end(state.other, rest.other_position, rest.other_rotation), state.angle);
    // Otherwise Jolt's solving order would depend on which constraints have been removed, which saves do not hold.
    state.constraint->SetConstraintPriority(~static_cast<std::uint32_t>(world_.entities.serial(entity)));
    physics_.jolt()->system().AddConstraint(state.constraint);
    pending_.erase(world_.entities.serial(entity));
    apply_settings(entity);
}

Status JointSystem::create_pending_constraints() {
    while (!pending_.empty()) {
        const Entity entity = pending_.begin()->second;
        Joint& part = *states_.parts.find(entity);
        if (!physics_.bodies().has_started(part.body) || (part.other && !physics_.bodies().has_started(part.other))) {
            part.broken = true;
            remove(entity);
            continue;
        }
        Result<JointRest> rest = part.rest ? *part.rest : compute_rest(entity, part);
        if (!rest) {
            return in_part(world_, entity, "Joint", std::move(rest.error()));
        }
        part.rest = *rest;
        create_constraint(entity, *rest);
    }
    return {};
}

void JointSystem::break_overloaded(double dt) {
    last_dt_ = dt;
    for (auto next = breakable_.begin(); next != breakable_.end();) {
        const auto [serial, entity] = *next++;
        Joint& part = *states_.parts.find(entity);
        const auto [force, torque] = load_on(entity);
        if (force > part.break_force.value_or(force) || torque > part.break_torque.value_or(torque)) {
            part.broken = true;
            remove(entity);
            just_broken_[serial] = entity;
        }
    }
}

Status JointSystem::send_events() {
    for (const auto& [serial, entity] : std::exchange(just_broken_, {})) {
        // An earlier handler may have removed it.
        const Joint* part = states_.parts.find(entity);
        if (part == nullptr) {
            continue;
        }
        const std::array listeners{entity, part->body != entity ? part->body : Entity(),
                                   part->other != entity ? part->other : Entity()};
        for (const Entity listener : listeners) {
            CAIRN_TRY(listener ? send(world_, listener, "on_joint_break", List{entity}) : Status());
        }
    }
    return {};
}

const JointConstraint* JointSystem::constraint_of(Entity entity) {
    const State* state = states_.find(entity);
    return state != nullptr ? state->constraint.GetPtr() : nullptr;
}

JointImpulses JointSystem::load_on(Entity entity) {
    const JointConstraint* constraint = constraint_of(entity);
    const auto [linear, angular] = constraint != nullptr ? constraint->impulses() : JointImpulses();
    return {linear / last_dt_, angular / last_dt_};
}

JointSystem::Saved JointSystem::save() {
    Saved saved{.last_dt = last_dt_};
    states_.parts.each([&](Entity entity, const Joint& /*part*/) {
        if (const JointConstraint* constraint = constraint_of(entity)) {
            Archive archive;
            ArchiveRecorder recorder(archive);
            constraint->SaveState(recorder);
            saved.constraints.emplace_back(entity, archive.take_bytes());
        }
    });
    return saved;
}

void JointSystem::restore(const Saved& saved) {
    just_broken_.clear();
    for (const auto& [entity, bytes] : saved.constraints) {
        const State* state = states_.find(entity);
        if (state == nullptr || state->constraint != nullptr) {
            continue;
        }
        const Joint& part = *states_.parts.find(entity);
        if (part.rest && physics_.bodies().has_started(part.body) &&
            (!part.other || physics_.bodies().has_started(part.other))) {
            create_constraint(entity, *part.rest);
            Archive archive(bytes);
            ArchiveRecorder recorder(archive);
            state->constraint->RestoreState(recorder);
        }
    }
    last_dt_ = saved.last_dt > 0 ? saved.last_dt : 1;
}

} // namespace cairn
