#pragma once

#include <cairn/core/paged_array.hpp>
#include <cairn/world/native_part.hpp>

namespace cairn {

/// The states of one type of part, by slot. A copy is a snapshot, and shares the pages that have not been edited since.
template <class State>
struct StateTable {
    struct Row {
        /// Tells this edit from every other, in whichever ticks it was made.
        std::uint64_t edit = 0;
        State state;

        bool operator==(const Row& other) const { return edit == other.edit; }
    };

    /// The states in use, in the order of their entities' indices, which a load does not change.
    std::vector<State> all() const {
        std::vector<State> states;
        for (std::size_t slot = 0; slot < size; ++slot) {
            if (rows[slot].state.entity) {
                states.push_back(rows[slot].state);
            }
        }
        std::ranges::sort(states, {}, [](const State& state) { return state.entity.index; });
        return states;
    }

    PagedArray<Row> rows;
    std::size_t size = 0;
};

/// A system's runtime state for each started part of one type. A `State` has its `entity`, and no pointer to anything
/// that a rewind may replace.
template <class Part, class State>
class PartStates {
public:
    explicit PartStates(const World& world) : parts(store_of<Part>(world)), entities_(world.entities) {}

    /// Null if the entity does not exist, has no such part, or the part has not started. Any `edit` invalidates it.
    const State* find(Entity entity) const {
        const PartStore::Slot slot = entities_.exists(entity) ? parts.slot_of(entity) : PartStore::no_slot;
        return slot >= 0 && at(slot).entity == entity ? &at(slot) : nullptr;
    }
    const State& at(std::size_t slot) const { return table_.rows[slot].state; }

    /// The entity must have the part. The result is valid until the next snapshot.
    State& edit(Entity entity) { return edit_slot(parts.slot_of(entity)); }
    State& edit_slot(std::size_t slot) {
        table_.size = std::max(table_.size, slot + 1);
        auto& row = table_.rows.edit(slot);
        row.edit = ++edits_;
        return row.state;
    }

    const StateTable<State>& table() const { return table_; }

    /// Takes the states of `target`, and then calls `visit(slot, old_state)` for each one that has changed.
    void rewind(const StateTable<State>& target, const auto& visit) {
        const StateTable<State> old = std::exchange(table_, target);
        old.rows.for_each_difference(target.rows, [&](std::size_t slot) { visit(slot, old.rows[slot].state); });
    }

    NativeStore<Part>& parts;

private:
    const Entities& entities_;
    StateTable<State> table_;
    /// It is never rewound.
    std::uint64_t edits_ = 0;
};

} // namespace cairn
