#pragma once

#include <cairn/world/native_part.hpp>

namespace cairn {

/// What physics keeps beside each part of a type. A `Link` converts to false until its part has started.
template <class Part, class Link>
class BySlot {
public:
    explicit BySlot(const World& world) : parts(store_of<Part>(world)), entities_(world.entities) {}

    /// Null if the entity is gone, has no such part, or that has not started.
    Link* find(Entity entity) {
        const PartStore::Slot slot = entities_.exists(entity) ? parts.slot_of(entity) : PartStore::no_slot;
        return slot != PartStore::no_slot && std::cmp_less(slot, links_.size()) && links_[slot] ? &links_[slot]
                                                                                                : nullptr;
    }

    /// For an entity that has the part. It may move the other links.
    Link& put(Entity entity, Link link) {
        links_.resize(std::max<std::size_t>(links_.size(), parts.slot_of(entity) + 1));
        return links_[parts.slot_of(entity)] = std::move(link);
    }

    NativeStore<Part>& parts;

private:
    const Entities& entities_;
    std::vector<Link> links_;
};

} // namespace cairn
