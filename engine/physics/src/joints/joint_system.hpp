#pragma once

#include "joint_constraint.hpp"
#include "part_states.hpp"

#include <cairn/schema/archive.hpp>

#include <ranges>

namespace cairn {

class PhysicsWorld;

/// Maintains a Jolt constraint for each Joint that is not broken.
///
/// A joint's constraint is created at the next step, so its bodies may start after it and may still be moved into
/// place. The joint becomes pending again whenever one of its bodies is rebuilt.
class JointSystem {
public:
    struct Saved {
        /// Each joint that has a constraint, with the bytes of `JointConstraint::SaveState`.
        std::vector<std::pair<Entity, std::string>> constraints;
        double last_dt = 1;

        void serialize(Archive& archive) { archive(constraints, last_dt); }
    };

    JointSystem(World& world, PhysicsWorld& physics) : world_(world), physics_(physics), states_(world) {}

    /// Registers a Joint with its current fields, replacing any earlier registration.
    void add(Entity entity);
    void remove(Entity entity);
    /// Whether the joint has a constraint or is pending.
    bool has(Entity entity) { return states_.find(entity) != nullptr; }
    /// Applies field changes that do not need a new constraint.
    void apply_settings(Entity entity);

    /// Makes a body's joints pending again. Call it before the entity's Jolt body is destroyed.
    void detach_from(Entity body);
    /// Marks as broken the joints of a Body that is being removed permanently.
    void break_joints_of(Entity body);
    bool has_joints(Entity body) const;
    /// Whether a joint stops the two from colliding. Safe to call from any thread during a step.
    bool disables_collision(Entity a, Entity b);

    Status create_pending_constraints();
    /// Call it after each substep of `dt` seconds.
    void break_overloaded(double dt);
    Status send_events();

    /// Null while the joint is pending or broken.
    const JointConstraint* constraint_of(Entity entity);
    /// The force and torque of the last substep, in newtons and newton metres.
    JointImpulses load_on(Entity entity);

    Saved save();
    void restore(const Saved& saved);

private:
    struct State {
        Entity body;
        Entity other;
        JPH::Ref<JointConstraint> constraint;
        /// The angle when the constraint was last destroyed, including whole turns.
        std::optional<double> angle;

        explicit operator bool() const { return static_cast<bool>(body); }
    };

    /// Entities by serial, so oldest first.
    using BySerial = std::map<std::uint64_t, Entity>;

    /// The entries of `by_body_` for the joints that have `body` at either end.
    auto joints_of(Entity body) const {
        const std::uint64_t key = std::bit_cast<std::uint64_t>(body);
        return std::ranges::subrange(by_body_.lower_bound({key, 0}), by_body_.upper_bound({key, ~std::uint64_t{0}}));
    }

    Result<JointRest> compute_rest(Entity entity, const Joint& part);
    void create_constraint(Entity entity, const JointRest& rest);
    void destroy_constraint(State& state);
    void wake(const State& state);

    World& world_;
    PhysicsWorld& physics_;
    PartStates<Joint, State> states_;
    /// Joint entities, keyed by a body's entity handle and then the joint's serial.
    std::map<std::pair<std::uint64_t, std::uint64_t>, Entity> by_body_;
    BySerial pending_;
    /// The joints that have a `break_force` or a `break_torque`.
    BySerial breakable_;
    BySerial just_broken_;
    /// The length of the last substep, in seconds.
    double last_dt_ = 1;
};

} // namespace cairn
