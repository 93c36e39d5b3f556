#pragma once

#include "joint_constraint.hpp"
#include "jolt/jolt_system.hpp"
#include "part_states.hpp"

#include <cairn/schema/archive.hpp>

#include <mutex>
#include <ranges>
#include <unordered_map>

namespace cairn {

class PhysicsWorld;

/// Maintains a Jolt constraint for each Joint that is not broken.
///
/// A joint's constraint is created at the next step, so its bodies may start after it and may still be moved into
/// place. The joint becomes pending again whenever one of its bodies is rebuilt.
class JointSystem {
public:
    struct State {
        Entity entity;
        std::uint64_t serial = 0;
        Entity body;
        Entity other;
        /// Tells its constraint from every other, in whichever ticks that was created. Zero while it is pending.
        std::uint64_t constraint = 0;
        /// As of the last snapshot. While it is pending, only the angle of its last constraint.
        JointSolverState solver;

        void serialize(Archive& archive);
    };

    struct Saved {
        std::vector<State> joints;
        double last_dt = 1;

        void serialize(Archive& archive) { archive(joints, last_dt); }
    };

    struct Snapshot {
        StateTable<State> states;
        double last_dt = 1;

        Saved to_saved() const { return {states.all(), last_dt}; }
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
    /// Anchors the joints that are fixed to the world again, after the origin has moved.
    void follow_origin();
    /// Call it after each substep of `dt` seconds.
    void break_overloaded(double dt);
    Status send_events();

    /// Null while the joint is pending or broken.
    const JointConstraint* constraint_of(Entity entity);
    /// The force and torque of the last substep, in newtons and newton metres.
    JointImpulses load_on(Entity entity);

    Snapshot snapshot();
    /// Call it after the bodies have been rewound.
    void rewind(const Snapshot& target);
    /// Call it after Jolt has been restored.
    void restore(const Saved& saved, const JoltSystem::Restored& jolt);

private:
    /// Entities by serial, so oldest first.
    using BySerial = std::map<std::uint64_t, Entity>;

    /// One of a body's joints.
    struct Attachment {
        std::uint64_t serial = 0;
        Entity joint;
        Entity far_end;
    };

    /// Those that have `body` at either end, oldest first.
    std::span<const Attachment> joints_of(Entity body) const;

    Result<JointRest> compute_rest(Entity entity, const Joint& part);
    bool has_started_ends(const State& state);
    void mark_broken(Entity entity);
    /// These two keep `by_body_`, `pending_` and `breakable_`.
    void add_to_lists(const State& state);
    void remove_from_lists(const State& state);
    /// Creates the constraint of a joint whose `rest` is known, without waking or changing its bodies.
    JointConstraint& create_constraint(const State& state);
    /// Gives a joint's constraint the part's fields, without waking its bodies.
    void configure(const State& state);
    /// Does nothing if the slot has no constraint. It does not touch the bodies, which may be gone.
    void drop_constraint(std::size_t slot);
    /// Wakes the bodies, and remembers the angle.
    void destroy_constraint(Entity entity);
    void watch_constraint(PartStore::Slot slot);
    void capture_solved();

    World& world_;
    PhysicsWorld& physics_;
    PartStates<Joint, State> states_;
    /// By slot.
    std::vector<JPH::Ref<JointConstraint>> constraints_;
    /// It is never rewound.
    std::uint64_t constraints_created_ = 0;
    /// The slots whose `State::solver` is out of date.
    DirtySet solved_;
    std::mutex solved_mutex_;
    StateWriter writer_;
    /// By a body's entity handle. No list is empty.
    std::unordered_map<std::uint64_t, std::vector<Attachment>> by_body_;
    BySerial pending_;
    /// The joints that have a `break_force` or a `break_torque`.
    BySerial breakable_;
    BySerial just_broken_;
    /// The length of the last substep, in seconds.
    double last_dt_ = 1;
};

} // namespace cairn
