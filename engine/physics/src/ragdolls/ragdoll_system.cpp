#include "ragdoll_system.hpp"

#include "bodies/body_system.hpp"
#include "bodies/poses.hpp"
#include "characters/character_system.hpp"
#include "joints/joint_system.hpp"
#include "limb_builder.hpp"
#include "model_frame.hpp"
#include "physics_world.hpp"

#include <cairn/visuals/visuals.hpp>

namespace cairn {
namespace {

/// In m/s. An entity that a script moves faster than this has been teleported.
constexpr double fastest_walk = 100;

/// The axis of a rotation, times its angle.
Vec3 rotation_vector(const Quat& turn) {
    const Vec3 axis = Vec3(turn.x, turn.y, turn.z) * (turn.w < 0 ? -1.0 : 1.0);
    return glm::length(axis) > 1e-9 ? glm::normalize(axis) * 2.0 * std::atan2(glm::length(axis), std::abs(turn.w))
                                    : Vec3(0);
}

} // namespace

Result<const RagdollPlan*> RagdollSystem::plan_of(Entity entity) {
    const Asset<ModelData> model = model_data_of(world_, entity);
    if (!model) {
        const Model* shown = store_of<Model>(world_).find(entity);
        const bool is_placeholder =
            shown != nullptr && shown->asset && !world_.assets.load<LoadedModel>(shown->asset.id);
        return is_placeholder ? Result<const RagdollPlan*>(nullptr)
                              : fail("it needs a Model from a file with a skeleton");
    }
    if (const auto known = plans_.find(model.get()); known != plans_.end() && !known->second.first.expired()) {
        return &known->second.second;
    }
    std::erase_if(plans_, [](const auto& entry) { return entry.second.first.expired(); });
    return RagdollPlan::of(*model).transform(
        [&](RagdollPlan plan) { return &std::as_const(plans_[model.get()] = {model, std::move(plan)}).second; });
}

const Limb* RagdollSystem::limb_of(Entity limb, Entity owner) const {
    const Limb* part = world_.entities.alive(limb) && physics_.bodies().has_started(limb) ? limbs_.find(limb) : nullptr;
    return part != nullptr && part->owner == owner && !part->nodes.empty() ? part : nullptr;
}

Entity RagdollSystem::hips_of(Entity entity) {
    const Ragdoll* ragdoll = world_.entities.alive(entity) ? parts_.find(entity) : nullptr;
    const Entity hips = ragdoll != nullptr && !ragdoll->limbs.empty() ? ragdoll->limbs.front() : Entity();
    return limb_of(hips, entity) != nullptr ? hips : Entity();
}

Status RagdollSystem::hold_character(Entity entity, Ragdoll& ragdoll, bool holds) {
    NativeStore<Character>& characters = store_of<Character>(world_);
    Character* character = characters.find(entity);
    if (character == nullptr || (holds ? !character->enabled : !ragdoll.holds_character)) {
        return {};
    }
    ragdoll.holds_character = holds;
    character->enabled = !holds;
    characters.mark_state_changed(characters.slot_of(entity));
    return physics_.characters().follow_enabled(entity);
}

Status RagdollSystem::follow_active(Entity entity) {
    Ragdoll& ragdoll = *parts_.find(entity);
    parts_.mark_state_changed(parts_.slot_of(entity));
    if (!ragdoll.active) {
        return remove_limbs(entity, ragdoll.recovery);
    }
    const Result<const RagdollPlan*> plan = plan_of(entity);
    CAIRN_TRY(plan);
    if (ragdoll.limbs.empty() && *plan != nullptr) {
        CAIRN_TRY(ensure_animator(world_, entity));
        const Result<std::span<const JointMatrix>> posed = posed_nodes(world_, entity, /*with_placed=*/true);
        CAIRN_TRY(posed);
        if (!std::isnormal(glm::determinant(Mat3(world_.transforms.world(entity))))) {
            return fail("its entity has a scale of zero");
        }
        // The animation of one that is still getting up is far from where it lies.
        const bool is_animated =
            std::ranges::equal(*posed, posed_nodes(world_, entity, /*with_placed=*/false).value_or(*posed));
        if (Status spawned = spawn_limbs({world_, entity}, ragdoll, *model_data_of(world_, entity), **plan, *posed);
            !spawned) {
            std::ranges::for_each(std::exchange(ragdoll.limbs, {}), [&](Entity limb) { destroy(world_, limb); });
            return spawned;
        }
        ragdoll.is_new = is_animated;
        ragdoll.position = world_.transforms.world_position(entity);
        place_nodes_at_limbs(entity, ragdoll);
    }
    return hold_character(entity, ragdoll, !ragdoll.limbs.empty() && ragdoll.balance == 0);
}

Vec3 RagdollSystem::facing_of(Entity entity) {
    const RagdollPlan* plan = plan_of(entity).value_or(nullptr);
    const Entity root = parts_.find(entity)->limbs.front();
    const Limb* limb = limb_of(root, entity);
    if (plan == nullptr || limb == nullptr) {
        return Vec3(0);
    }
    const ModelFrame frame(world_.transforms.world(entity));
    const Quat at_rest = frame.limb_pose(plan->rest[plan->limbs.front().node], limb->nodes.front()).rotation;
    // An animal's front is its belly.
    return world_.transforms.world_rotation(root) * glm::conjugate(at_rest) *
           frame.direction(plan->forward != Vec3(0) ? plan->forward : Vec3(0, -1, 0));
}

std::optional<Vec3> RagdollSystem::scripted_jump(Entity entity, const Ragdoll& ragdoll) {
    const Vec3 moved = world_.transforms.world_position(entity) - ragdoll.position.value_or(Vec3(0));
    return glm::length(moved) > fastest_walk * std::max(world_.dt, world_.tick_length) ? std::optional(moved)
                                                                                       : std::nullopt;
}

/// Puts the entity on the ground under its hips. A humanoid faces its head from its front, and its feet from its back.
Status RagdollSystem::stand_up(Entity entity, const Ragdoll& ragdoll) {
    const RagdollPlan* plan = plan_of(entity).value_or(nullptr);
    const Limb* root = limb_of(ragdoll.limbs.front(), entity);
    if (plan == nullptr || root == nullptr || ragdoll.balance > 0 || scripted_jump(entity, ragdoll)) {
        return {};
    }
    const Pose hips = physics_.bodies().pose_of(ragdoll.limbs.front());
    const ModelFrame frame(world_.transforms.world(entity));
    const Quat turn =
        hips.rotation *
        glm::conjugate(frame.limb_pose(plan->rest[plan->limbs.front().node], root->nodes.front()).rotation);
    const Vec3 ahead = frame.direction(plan->forward != Vec3(0) ? plan->forward : Vec3(0, 0, -1));
    const Vec3 heading = turn * ahead - turn * Vec3(0, 1, 0) * (turn * ahead).y;
    const double yaw = std::atan2(heading.x, heading.z) - std::atan2(ahead.x, ahead.z);
    world_.transforms.set_world_rotation(
        entity, glm::normalize(glm::angleAxis(yaw, Vec3(0, 1, 0)) * world_.transforms.world_rotation(entity)));
    QueryOptions options{.ignore = ragdoll.limbs};
    options.ignore.push_back(entity);
    const Result<std::optional<RayHit>> ground =
        raycast(world_, hips.position, {0, -1, 0}, hips.position.y - frame.transform()[3].y + 0.3, options);
    CAIRN_TRY(ground);
    CAIRN_TRY(*ground ? world_.transforms.set_world_position(entity, (*ground)->point) : Status());
    world_.transforms.mark_teleported(entity);
    place_nodes_at_limbs(entity, ragdoll);
    skip_pose_interpolation(world_, entity);
    return {};
}

Status RagdollSystem::remove_limbs(Entity entity, double seconds) {
    Ragdoll& ragdoll = *parts_.find(entity);
    if (ragdoll.limbs.empty()) {
        return {};
    }
    const bool is_alive = world_.entities.alive(entity);
    CAIRN_TRY(is_alive ? stand_up(entity, ragdoll) : Status());
    for (const Entity limb : std::exchange(ragdoll.limbs, {})) {
        if (limb_of(limb, entity) != nullptr) {
            destroy(world_, limb);
        }
    }
    ragdoll.position.reset();
    ragdoll.velocity = Vec3(0);
    ragdoll.is_new = false;
    if (!is_alive) {
        return {};
    }
    release_nodes(world_, entity, seconds);
    return hold_character(entity, ragdoll, /*holds=*/false);
}

void RagdollSystem::track_motion(Entity entity, Ragdoll& ragdoll) {
    const Vec3 position = world_.transforms.world_position(entity);
    const Vec3 velocity = (position - ragdoll.position.value_or(position)) / world_.dt;
    if (ragdoll.position != position || ragdoll.velocity != Vec3(0)) {
        ragdoll.position = position;
        ragdoll.velocity = glm::length(velocity) < fastest_walk ? velocity : Vec3(0);
        parts_.mark_state_changed(parts_.slot_of(entity));
    }
}

void RagdollSystem::pull_limb(Entity limb, const Pose& target, const Ragdoll& ragdoll) {
    // In m/s and rad/s. A clip that cuts to another pose must not fling the limbs.
    constexpr double max_speed = 12;
    constexpr double max_spin = 25;
    // In 1/s: how quickly balance closes the gap, and overcomes a blow.
    constexpr double closing_rate = 20;
    constexpr double grip_rate = 30;
    const Body& body = *physics_.bodies().part_of(limb);
    const Pose& pose = physics_.bodies().pose_of(limb);
    const double rate = ragdoll.is_new ? 1 / world_.dt : std::min(closing_rate, 1 / world_.dt);
    const Vec3 velocity = clamp_length((target.position - pose.position) * rate, max_speed);
    const Vec3 spin = clamp_length(rotation_vector(target.rotation * glm::conjugate(pose.rotation)) * rate, max_spin);
    if (ragdoll.is_new) {
        physics_.bodies().set_velocities(limb, body.velocity + velocity, body.angular_velocity + spin);
        return;
    }
    const double grip = 1 - std::exp(-grip_rate * ragdoll.balance * world_.dt);
    const Vec3 support = -physics_.gravity() * (body.gravity_scale * ragdoll.balance * world_.dt);
    physics_.bodies().set_velocities(limb, glm::mix(body.velocity, velocity + ragdoll.velocity, grip) + support,
                                     glm::mix(body.angular_velocity, spin, grip));
}

/// `rotation` is the limb's in its parent's space.
void RagdollSystem::set_motor(Entity limb, const Quat& rotation, double strength) {
    NativeStore<Joint>& joints = store_of<Joint>(world_);
    Joint& joint = *joints.find(limb);
    const auto old = std::tuple(joint.motor_target, joint.motor_rotation, joint.motor_strength);
    const JointRest rest = joint.rest.value_or(JointRest());
    joint.motor_strength = strength > 0 ? std::optional(strength) : std::nullopt;
    joint.motor_rotation = strength > 0 && joint.type == JointType::cone ? std::optional(rotation) : std::nullopt;
    joint.motor_target = strength > 0 && joint.type == JointType::hinge
                             ? std::optional(twist_of(glm::conjugate(rest.other_rotation) * rotation * rest.rotation))
                             : std::nullopt;
    if (old != std::tuple(joint.motor_target, joint.motor_rotation, joint.motor_strength)) {
        joints.mark_changed(joints.slot_of(limb));
        physics_.joints().apply_settings(limb);
    }
}

Status RagdollSystem::drive(Entity entity, Ragdoll& ragdoll) {
    // In N m for each kilogram of the whole, at full strength. A person's hip gives about that.
    constexpr double max_torque = 4;
    const Result<std::span<const JointMatrix>> animated = posed_nodes(world_, entity, /*with_placed=*/false);
    CAIRN_TRY(animated);
    Affine transform = world_.transforms.world(entity);
    // New limbs already have the entity's own velocity.
    transform[3] = ragdoll.is_new ? ragdoll.position.value_or(transform[3]) : transform[3];
    const ModelFrame frame(transform);
    targets_.assign(ragdoll.limbs.size(), {});
    for (std::size_t index = 0; index < ragdoll.limbs.size(); ++index) {
        const Entity limb = ragdoll.limbs[index];
        const Limb* part = limb_of(limb, entity);
        if (part == nullptr || part->nodes.front().node >= std::ssize(*animated)) {
            continue;
        }
        targets_[index] = frame.limb_pose(Affine((*animated)[part->nodes.front().node]), part->nodes.front());
        if ((ragdoll.is_new || ragdoll.balance > 0) && physics_.bodies().part_of(limb)->motion == Motion::dynamic) {
            pull_limb(limb, targets_[index], ragdoll);
        }
        const Joint* joint = store_of<Joint>(world_).find(limb);
        if (const auto parent = std::ranges::find(ragdoll.limbs, joint != nullptr ? joint->other : Entity());
            parent != ragdoll.limbs.end()) {
            const Quat& above = targets_[parent - ragdoll.limbs.begin()].rotation;
            set_motor(limb, glm::normalize(glm::conjugate(above) * targets_[index].rotation),
                      ragdoll.strength * ragdoll.strength * max_torque * ragdoll.mass);
        }
    }
    if (std::exchange(ragdoll.is_new, false)) {
        parts_.mark_state_changed(parts_.slot_of(entity));
    }
    return {};
}

Status RagdollSystem::before_step() {
    Status status;
    parts_.each(Side::shared, [&](Entity entity, Ragdoll& ragdoll) {
        if (ragdoll.limbs.empty() || !status) {
            return;
        }
        // A script has put the entity elsewhere, and its limbs go with it.
        const std::optional<Vec3> moved = scripted_jump(entity, ragdoll);
        for (const Entity limb : moved ? std::span(ragdoll.limbs) : std::span<Entity>()) {
            if (limb_of(limb, entity) != nullptr) {
                status = status.and_then([&] {
                    return world_.transforms.set_world_position(limb, world_.transforms.world_position(limb) + *moved);
                });
                ragdoll.position = world_.transforms.world_position(entity);
                parts_.mark_state_changed(parts_.slot_of(entity));
            }
        }
        if (ragdoll.is_new || ragdoll.strength > 0 || ragdoll.balance > 0) {
            status = status.and_then([&] { return physics_.sync(); }).and_then([&] { return drive(entity, ragdoll); });
        }
        status = status ? status : in_part(world_, entity, "Ragdoll", std::move(status.error()));
    });
    return status;
}

void RagdollSystem::place_nodes_at_limbs(Entity entity, const Ragdoll& ragdoll) {
    const ModelFrame frame(world_.transforms.world(entity));
    placed_.clear();
    for (const Entity limb : ragdoll.limbs) {
        if (const Limb* part = limb_of(limb, entity)) {
            for (const PlacedNode& carried : part->nodes) {
                placed_.push_back(frame.to_model(physics_.bodies().pose_of(limb), carried));
            }
        }
    }
    std::erase_if(placed_,
                  [](const PlacedNode& placed) { return !(glm::dot(placed.position, placed.position) < 1e24); });
    std::ranges::sort(placed_, {}, &PlacedNode::node);
    place_nodes(world_, entity, placed_);
}

Status RagdollSystem::follow_limbs(Entity entity, Ragdoll& ragdoll) {
    double lowest = INFINITY;
    bool has_moved = world_.transforms.world_position(entity) != ragdoll.position;
    for (const Entity limb : ragdoll.limbs) {
        if (limb_of(limb, entity) != nullptr) {
            const JPH::Body& body = *physics_.bodies().body_of(limb);
            lowest = std::min(lowest, physics_.jolt()->origin().to_world(body.GetWorldSpaceBounds().mMin).y);
            has_moved = has_moved || body.IsActive();
        }
    }
    const Body* own = physics_.bodies().part_of(entity);
    const bool follows = ragdoll.balance == 0 && (own == nullptr || own->motion != Motion::dynamic);
    if (const Entity hips = hips_of(entity); hips && has_moved && follows) {
        const Vec3& above = physics_.bodies().pose_of(hips).position;
        CAIRN_TRY(world_.transforms.set_world_position(entity, {above.x, lowest, above.z}));
    }
    if (has_moved) {
        place_nodes_at_limbs(entity, ragdoll);
    }
    return {};
}

Status RagdollSystem::after_step() {
    Status status;
    parts_.each(Side::shared, [&](Entity entity, Ragdoll& ragdoll) {
        if (!ragdoll.limbs.empty() && status) {
            status = follow_limbs(entity, ragdoll);
        }
        track_motion(entity, ragdoll);
    });
    return status;
}

} // namespace cairn
