#pragma once

#include "ragdoll_plan.hpp"

#include <cairn/physics/ragdoll.hpp>
#include <cairn/world/native_part.hpp>

namespace cairn {

class PhysicsWorld;

/// Joins each active Ragdoll's limbs to its model's pose, in both directions.
class RagdollSystem {
public:
    RagdollSystem(World& world, PhysicsWorld& physics)
        : world_(world), physics_(physics), parts_(store_of<Ragdoll>(world)), limbs_(store_of<Limb>(world)) {}

    /// Null while the entity's Model shows a placeholder.
    Result<const RagdollPlan*> plan_of(Entity entity);
    /// Spawns the limbs or removes them, as `active` says, and switches any Character to match.
    Status follow_active(Entity entity);
    /// With a time of 0, the model goes back to its animation at once.
    Status remove_limbs(Entity entity, double seconds);
    /// Sets the motors, and pulls the limbs, towards the animation. It must have limbs.
    Status drive(Entity entity, Ragdoll& ragdoll);
    /// Its first limb. No entity unless it has an active Ragdoll.
    Entity hips_of(Entity entity);
    /// Which way its front faces. It must have limbs.
    Vec3 facing_of(Entity entity);

    /// After the animation's step: gives new limbs the animation's speed, and drives powered ones.
    Status before_step();
    /// After the bodies' step: moves each entity and its nodes to its limbs.
    Status after_step();

private:
    /// Null unless it still is one, and has its body.
    const Limb* limb_of(Entity limb, Entity owner) const;
    Status hold_character(Entity entity, Ragdoll& ragdoll, bool holds);
    void track_motion(Entity entity, Ragdoll& ragdoll);
    void pull_limb(Entity limb, const Pose& target, const Ragdoll& ragdoll);
    void set_motor(Entity limb, const Quat& rotation, double strength);
    Status follow_limbs(Entity entity, Ragdoll& ragdoll);
    void place_nodes_at_limbs(Entity entity, const Ragdoll& ragdoll);
    /// How far a script has teleported the entity since the last step.
    std::optional<Vec3> scripted_jump(Entity entity, const Ragdoll& ragdoll);
    Status stand_up(Entity entity, const Ragdoll& ragdoll);

    World& world_;
    PhysicsWorld& physics_;
    NativeStore<Ragdoll>& parts_;
    NativeStore<Limb>& limbs_;
    std::map<const ModelData*, std::pair<std::weak_ptr<const ModelData>, RagdollPlan>> plans_;
    // Members only so that their memory is reused.
    std::vector<PlacedNode> placed_;
    std::vector<Pose> targets_;
};

} // namespace cairn
