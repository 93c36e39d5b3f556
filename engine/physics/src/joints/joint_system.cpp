#include "joint_system.hpp"

#include "bodies/body_system.hpp"
#include "physics_world.hpp"

#include <cairn/physics/ragdoll.hpp>

#include <ranges>

namespace cairn {

void JointSystem::add(Entity entity) {
    remove(entity);
    const Joint& part = *states_.parts.find(entity);
    if (part.broken) {
        return;
    }
    add_to_lists(states_.edit(entity) = {entity, world_.entities.serial(entity), part.body, part.other});
}

void JointSystem::remove(Entity entity) {
    if (has(entity)) {
        destroy_constraint(entity);
        remove_from_lists(std::exchange(states_.edit(entity), {}));
    }
}

std::span<const JointSystem::Attachment> JointSystem::joints_of(Entity body) const {
    const auto found = by_body_.find(std::bit_cast<std::uint64_t>(body));
    return found != by_body_.end() ? found->second : std::span<const Attachment>();
}

void JointSystem::add_to_lists(const State& state) {
    for (const auto& [end, far_end] : {std::pair(state.body, state.other), {state.other, state.body}}) {
        std::vector<Attachment>& joints = by_body_[std::bit_cast<std::uint64_t>(end)];
        const auto place = std::ranges::lower_bound(joints, state.serial, {}, &Attachment::serial);
        if (place == joints.end() || place->serial != state.serial) {
            joints.insert(place, {state.serial, state.entity, far_end});
        }
    }
    pending_[state.serial] = state.entity;
}

void JointSystem::remove_from_lists(const State& state) {
    for (const Entity end : {state.body, state.other}) {
        std::vector<Attachment>& joints = by_body_[std::bit_cast<std::uint64_t>(end)];
        const auto own = std::ranges::equal_range(joints, state.serial, {}, &Attachment::serial);
        joints.erase(own.begin(), own.end());
        if (joints.empty()) {
            by_body_.erase(std::bit_cast<std::uint64_t>(end));
        }
    }
    pending_.erase(state.serial);
    breakable_.erase(state.serial);
}

void JointSystem::mark_broken(Entity entity) {
    states_.parts.find(entity)->broken = true;
    states_.parts.mark_state_changed(states_.parts.slot_of(entity));
    remove(entity);
}

void JointSystem::apply_settings(Entity entity) {
    if (const JointConstraint* constraint = constraint_of(entity)) {
        configure(*states_.find(entity));
        solved_.mark(states_.parts.slot_of(entity));
        physics_.jolt()->body_interface().ActivateConstraint(constraint);
    }
}

void JointSystem::configure(const State& state) {
    const Joint& part = *states_.parts.find(state.entity);
    constraints_[states_.parts.slot_of(state.entity)]->apply_settings(part);
    if (part.break_force || part.break_torque) {
        breakable_[state.serial] = state.entity;
    } else {
        breakable_.erase(state.serial);
    }
}

void JointSystem::drop_constraint(std::size_t slot) {
    if (slot < constraints_.size() && constraints_[slot] != nullptr) {
        physics_.jolt()->system().RemoveConstraint(constraints_[slot]);
        constraints_[slot] = nullptr;
    }
}

void JointSystem::destroy_constraint(Entity entity) {
    if (const JointConstraint* constraint = constraint_of(entity)) {
        physics_.jolt()->body_interface().ActivateConstraint(constraint);
        State& state = states_.edit(entity);
        state.constraint = 0;
        state.solver = {.angle = constraint->angle()};
        drop_constraint(states_.parts.slot_of(entity));
    }
}

void JointSystem::detach_from(Entity body) {
    for (const Attachment& attached : joints_of(body)) {
        destroy_constraint(attached.joint);
        pending_[attached.serial] = attached.joint;
    }
}

void JointSystem::break_joints_of(Entity body) {
    while (has_joints(body)) {
        mark_broken(joints_of(body).front().joint);
    }
}

bool JointSystem::has_joints(Entity body) const {
    return !joints_of(body).empty();
}

bool JointSystem::disables_collision(Entity a, Entity b) {
    return std::ranges::any_of(joints_of(a), [&](const Attachment& attached) {
        return attached.far_end == b && !states_.parts.find(attached.joint)->collide;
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

JointConstraint& JointSystem::create_constraint(const State& state) {
    const auto end = [&](Entity body, const Vec3& position, const Quat& rotation) {
        if (!body) {
            return JointEnd{JPH::Body::sFixedToWorld, position - physics_.jolt()->origin().place, rotation};
        }
        return JointEnd{*physics_.body_of(body), position * physics_.bodies().pose_of(body).scale, rotation};
    };
    const PartStore::Slot slot = states_.parts.slot_of(state.entity);
    const Joint& part = states_.parts.at(slot);
    const JointRest& rest = *part.rest;
    constraints_.resize(std::max<std::size_t>(constraints_.size(), slot + 1));
    constraints_[slot] =
        new JointConstraint(part.type, end(state.body, rest.position, rest.rotation),
                            end(state.other, rest.other_position, rest.other_rotation), state.solver.angle);
    // With the 10 and 2 iterations that suit contacts and ragdolls, a chain of a dozen links stretches visibly.
    if (!store_of<Limb>(world_).has(state.entity)) {
        constraints_[slot]->SetNumVelocityStepsOverride(24);
        constraints_[slot]->SetNumPositionStepsOverride(8);
    }
    // Otherwise Jolt's solving order would depend on which constraints have been removed, which saves do not hold.
    constraints_[slot]->SetConstraintPriority(~static_cast<std::uint32_t>(state.serial));
    physics_.jolt()->system().AddConstraint(constraints_[slot]);
    pending_.erase(state.serial);
    return *constraints_[slot];
}

bool JointSystem::has_started_ends(const State& state) {
    return physics_.bodies().has_started(state.body) && (!state.other || physics_.bodies().has_started(state.other));
}

Status JointSystem::create_pending_constraints() {
    while (!pending_.empty()) {
        const Entity entity = pending_.begin()->second;
        Joint& part = *states_.parts.find(entity);
        State& state = states_.edit(entity);
        if (!has_started_ends(state)) {
            mark_broken(entity);
            continue;
        }
        Result<JointRest> rest = part.rest ? *part.rest : compute_rest(entity, part);
        if (!rest) {
            return in_part(world_, entity, "Joint", std::move(rest.error()));
        }
        part.rest = *rest;
        states_.parts.mark_state_changed(states_.parts.slot_of(entity));
        for (const Entity end : {state.body, state.other}) {
            if (end) {
                physics_.bodies().update_collision_group(end);
            }
        }
        state.constraint = ++constraints_created_;
        create_constraint(state);
        apply_settings(entity);
    }
    return {};
}

void JointSystem::follow_origin() {
    for (const Entity entity : joints_of(Entity()) | std::views::transform(&Attachment::joint)) {
        if (const JointConstraint* old = constraint_of(entity)) {
            const PartStore::Slot slot = states_.parts.slot_of(entity);
            State& state = states_.edit(entity);
            state.solver = old->solver_state(writer_);
            state.constraint = ++constraints_created_;
            drop_constraint(slot);
            create_constraint(state).set_solver_state(state.solver);
            configure(state);
            solved_.mark(slot);
        }
    }
}

void JointSystem::break_overloaded(double dt) {
    last_dt_ = dt;
    for (auto next = breakable_.begin(); next != breakable_.end();) {
        const auto [serial, entity] = *next++;
        const Joint& part = *states_.parts.find(entity);
        const auto [force, torque] = load_on(entity);
        if (force > part.break_force.value_or(force) || torque > part.break_torque.value_or(torque)) {
            mark_broken(entity);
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
    return state != nullptr && state->constraint != 0 ? constraints_[states_.parts.slot_of(entity)].GetPtr() : nullptr;
}

JointImpulses JointSystem::load_on(Entity entity) {
    const JointConstraint* constraint = constraint_of(entity);
    const auto [linear, angular] = constraint != nullptr ? constraint->impulses() : JointImpulses();
    return {linear / last_dt_, angular / last_dt_};
}

} // namespace cairn
