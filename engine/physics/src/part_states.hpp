#pragma once

#include <cairn/world/native_part.hpp>

namespace cairn {

/// A system's runtime state for each part of one type, indexed by the part's slot. A `State` converts to false until
/// its part has started.
template <class Part, class State>
class PartStates {
public:
    explicit PartStates(const World& world) : parts(store_of<Part>(world)), entities_(world.entities) {}

    /// Null if the entity does not exist, has no such part, or the part has not started.
    State* find(Entity entity) {
        const PartStore::Slot slot = entities_.exists(entity) ? parts.slot_of(entity) : PartStore::no_slot;
        return slot != PartStore::no_slot && std::cmp_less(slot, states_.size()) && states_[slot] ? &states_[slot]
                                                                                                  : nullptr;
    }

    /// The entity must have the part. Invalidates pointers to the other states.
    State& put(Entity entity, State state) {
        states_.resize(std::max<std::size_t>(states_.size(), parts.slot_of(entity) + 1));
        return states_[parts.slot_of(entity)] = std::move(state);
    }

    NativeStore<Part>& parts;

private:
    const Entities& entities_;
    std::vector<State> states_;
};

} // namespace cairn
