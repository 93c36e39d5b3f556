// The JointSystem in snapshots and saves.
#include "bodies/body_system.hpp"
#include "joint_system.hpp"
#include "jolt/contact_cache.hpp"
#include "physics_world.hpp"

namespace cairn {

void JointSystem::State::serialize(Archive& archive) {
    bool is_attached = constraint != 0;
    archive(entity, is_attached, solver);
    if (archive.is_reading()) {
        constraint = is_attached ? 1 : 0;
    }
}

/// Only the constraints of bodies that are awake are solved, so sleeping joints cost a snapshot nothing.
void JointSystem::watch_constraint(PartStore::Slot slot) {
    constraints_[slot]->notify_of_next_step([this, slot] {
        const std::scoped_lock lock(solved_mutex_);
        solved_.mark(slot);
    });
}

void JointSystem::capture_solved() {
    if (!solved_.is_tracking()) {
        solved_.take();
        for (PartStore::Slot slot = 0; slot < std::ssize(constraints_); ++slot) {
            solved_.mark(slot);
        }
    }
    for (const PartStore::Slot slot : solved_.take()) {
        if (constraints_[slot] != nullptr) {
            states_.edit_slot(slot).solver = constraints_[slot]->solver_state(writer_);
            watch_constraint(slot);
        }
    }
}

JointSystem::Snapshot JointSystem::snapshot() {
    capture_solved();
    return {states_.table(), last_dt_};
}

void JointSystem::rewind(const Snapshot& target) {
    capture_solved();
    just_broken_.clear();
    last_dt_ = target.last_dt;
    const auto keeps_constraint = [&](std::size_t slot, const State& old) {
        return old.constraint != 0 && old.constraint == states_.at(slot).constraint;
    };
    // All are removed before any is added, since a joint may be in another slot than it was.
    std::vector<std::pair<PartStore::Slot, bool>> changed;
    states_.rewind(target.states, [&](std::size_t slot, const State& old) {
        changed.emplace_back(slot, keeps_constraint(slot, old));
        if (!changed.back().second && old.entity) {
            drop_constraint(slot);
            remove_from_lists(old);
        }
    });
    for (const auto& [slot, is_kept] : changed) {
        const State& state = states_.at(slot);
        if (state.entity && !is_kept) {
            add_to_lists(state);
        }
        if (state.constraint != 0) {
            (is_kept ? *constraints_[slot] : create_constraint(state)).set_solver_state(state.solver);
            configure(state);
            watch_constraint(slot);
        }
    }
}

void JointSystem::restore(const Saved& saved, const JoltSystem::Restored& jolt) {
    for (const State& joint : saved.joints) {
        if (!has(joint.entity) || constraint_of(joint.entity) != nullptr) {
            continue;
        }
        State& state = states_.edit(joint.entity);
        if (std::abs(joint.solver.angle.value_or(0)) < 1e9) {
            state.solver.angle = joint.solver.angle;
        }
        // Otherwise it stays pending until the next step.
        if (!jolt.is_exact || joint.constraint == 0 || !states_.parts.find(joint.entity)->rest ||
            !has_started_ends(state)) {
            continue;
        }
        state.constraint = ++constraints_created_;
        JointConstraint& constraint = create_constraint(state);
        if (joint.solver.is_plausible(
                max_saved_impulse(*constraint.GetBody1(), *constraint.GetBody2(), jolt.last_step))) {
            constraint.set_solver_state(joint.solver);
        }
        configure(state);
        solved_.mark(states_.parts.slot_of(joint.entity));
    }
    last_dt_ = saved.last_dt > 1e-12 ? saved.last_dt : 1;
}

} // namespace cairn
