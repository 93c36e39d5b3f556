#include "joints.hpp"

#include "jolt_bytes.hpp"
#include "space.hpp"

#include <ranges>

namespace cairn {

void Joints::add(Entity entity) {
    remove(entity);
    const Joint& part = *links_.parts.find(entity);
    if (part.broken) {
        return;
    }
    links_.put(entity, {part.body, part.other});
    const std::uint64_t serial = world_.entities.serial(entity);
    for (const Entity end : {part.body, part.other}) {
        by_body_[{std::bit_cast<std::uint64_t>(end), serial}] = entity;
    }
    waiting_[serial] = entity;
}

void Joints::remove(Entity entity) {
    Link* link = links_.find(entity);
    if (link == nullptr) {
        return;
    }
    unfasten(*link);
    const std::uint64_t serial = world_.entities.serial(entity);
    for (const Entity end : {link->body, link->other}) {
        by_body_.erase({std::bit_cast<std::uint64_t>(end), serial});
    }
    waiting_.erase(serial);
    fragile_.erase(serial);
    *link = {};
}

void Joints::tune(Entity entity) {
    const Link* link = links_.find(entity);
    if (link == nullptr || link->constraint == nullptr) {
        return;
    }
    const Joint& part = *links_.parts.find(entity);
    link->constraint->tune(part);
    wake(*link);
    if (part.break_force || part.break_torque) {
        fragile_[world_.entities.serial(entity)] = entity;
    } else {
        fragile_.erase(world_.entities.serial(entity));
    }
}

void Joints::wake(const Link& link) {
    space_.engine()->bodies().ActivateConstraint(link.constraint);
}

void Joints::unfasten(Link& link) {
    if (link.constraint != nullptr) {
        wake(link);
        link.angle = link.constraint->angle();
        space_.engine()->system().RemoveConstraint(link.constraint);
        link.constraint = nullptr;
    }
}

void Joints::release(Entity body) {
    for (const auto& [key, joint] : joints_of(body)) {
        unfasten(*links_.find(joint));
        waiting_[key.second] = joint;
    }
}

void Joints::sever(Entity body) {
    while (holds(body)) {
        const Entity joint = joints_of(body).front().second;
        links_.parts.find(joint)->broken = true;
        remove(joint);
    }
}

bool Joints::holds(Entity body) const {
    return !joints_of(body).empty();
}

bool Joints::separates(Entity a, Entity b) {
    return std::ranges::any_of(joints_of(a) | std::views::values, [&](Entity joint) {
        const Joint& part = *links_.parts.find(joint);
        return !part.collide && (part.body == b || part.other == b);
    });
}

Result<JointRest> Joints::find_rest(Entity entity, const Joint& part) {
    const Affine& frame = world_.transforms.world(entity);
    const Vec3 axis = Mat3(frame) * part.axis;
    if (!std::isnormal(glm::length(axis))) {
        return fail("its axis has no direction at the entity's scale");
    }
    const Pose& own = space_.pose_of(part.body);
    const Pose other = part.other ? space_.pose_of(part.other) : Pose();
    const Vec3 anchor = transform_point(frame, part.anchor);
    const Vec3 other_anchor = part.other_anchor || part.type == JointType::distance
                                  ? transform_point(to_affine(other), part.other_anchor.value_or(Vec3(0)))
                                  : anchor;
    const auto within = [](const Pose& pose, const Vec3& point) {
        return glm::conjugate(pose.rotation) * (point - pose.position) / pose.scale;
    };
    const JointRest rest{within(own, anchor), glm::normalize(glm::conjugate(own.rotation) * look_rotation(axis)),
                         within(other, other_anchor),
                         glm::normalize(glm::conjugate(other.rotation) * look_rotation(axis)),
                         glm::distance(anchor, other_anchor)};
    if (!(glm::length(rest.position) + glm::length(rest.other_position) + rest.length < 1e9)) {
        return fail("its anchor, at {}, is too far from its bodies", describe(anchor));
    }
    return rest;
}

void Joints::fasten(Entity entity, const JointRest& rest) {
    Link& link = *links_.find(entity);
    const auto end = [&](Entity body, const Vec3& position, const Quat& rotation) {
        if (!body) {
            return JointEnd{JPH::Body::sFixedToWorld, position, rotation};
        }
        space_.regroup(body);
        return JointEnd{*space_.solid_of(body), position * space_.pose_of(body).scale, rotation};
    };
    link.constraint = new JointConstraint(links_.parts.find(entity)->type, end(link.body, rest.position, rest.rotation),
                                          end(link.other, rest.other_position, rest.other_rotation), link.angle);
    // Jolt would otherwise solve them in an order that depends on which have been removed, which no save holds.
    link.constraint->SetConstraintPriority(~static_cast<std::uint32_t>(world_.entities.serial(entity)));
    space_.engine()->system().AddConstraint(link.constraint);
    waiting_.erase(world_.entities.serial(entity));
    tune(entity);
}

Status Joints::fasten_waiting() {
    while (!waiting_.empty()) {
        const Entity entity = waiting_.begin()->second;
        Joint& part = *links_.parts.find(entity);
        if (!space_.has_started(part.body) || (part.other && !space_.has_started(part.other))) {
            part.broken = true;
            remove(entity);
            continue;
        }
        Result<JointRest> rest = part.rest ? *part.rest : find_rest(entity, part);
        if (!rest) {
            return blame(world_, entity, "Joint", std::move(rest.error()));
        }
        part.rest = *rest;
        fasten(entity, *rest);
    }
    return {};
}

void Joints::break_strained(double dt) {
    last_step_ = dt;
    for (auto next = fragile_.begin(); next != fragile_.end();) {
        const auto [serial, entity] = *next++;
        Joint& part = *links_.parts.find(entity);
        const auto [force, torque] = load_on(entity);
        if (force > part.break_force.value_or(force) || torque > part.break_torque.value_or(torque)) {
            part.broken = true;
            remove(entity);
            just_broken_[serial] = entity;
        }
    }
}

Status Joints::send_events() {
    for (const auto& [serial, entity] : std::exchange(just_broken_, {})) {
        // An earlier handler may have removed it.
        const Joint* part = links_.parts.find(entity);
        if (part == nullptr) {
            continue;
        }
        const std::array told{entity, part->body != entity ? part->body : Entity(),
                              part->other != entity ? part->other : Entity()};
        for (const Entity listener : told) {
            CAIRN_TRY(listener ? send(world_, listener, "on_joint_break", List{entity}) : Status());
        }
    }
    return {};
}

const JointConstraint* Joints::constraint_of(Entity entity) {
    const Link* link = links_.find(entity);
    return link != nullptr ? link->constraint.GetPtr() : nullptr;
}

JointImpulses Joints::load_on(Entity entity) {
    const JointConstraint* constraint = constraint_of(entity);
    const auto [linear, angular] = constraint != nullptr ? constraint->impulses() : JointImpulses();
    return {linear / last_step_, angular / last_step_};
}

void Joints::save(ByteWriter& out) {
    links_.parts.each([&](Entity entity, const Joint& /*part*/) {
        if (const JointConstraint* constraint = constraint_of(entity)) {
            ByteWriter state;
            JoltBytes bytes(state);
            constraint->SaveState(bytes);
            out.put(true, entity);
            out.put_all(state.bytes);
        }
    });
    out.put(false, last_step_);
}

void Joints::restore(ByteReader& in) {
    just_broken_.clear();
    while (in.get<bool>()) {
        const auto entity = in.get<Entity>();
        ByteReader state(in.get_text());
        const Link* link = links_.find(entity);
        if (link == nullptr || link->constraint != nullptr) {
            continue;
        }
        const Joint& part = *links_.parts.find(entity);
        if (part.rest && space_.has_started(part.body) && (!part.other || space_.has_started(part.other))) {
            fasten(entity, *part.rest);
            JoltBytes bytes(state);
            link->constraint->RestoreState(bytes);
        }
    }
    const auto last_step = in.get<double>();
    last_step_ = last_step > 0 ? last_step : 1;
}

} // namespace cairn
