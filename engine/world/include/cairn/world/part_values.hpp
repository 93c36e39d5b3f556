#pragma once

#include <cairn/core/bytes.hpp>
#include <cairn/world/part_store.hpp>

namespace cairn {

/// The fields of one type's shared parts in a snapshot. Any thread may read it.
class PartValues {
public:
    virtual ~PartValues() = default;

    /// The fields that `write` writes, in its order.
    virtual std::vector<const Field*> columns() const = 0;
    /// Writes the fields of the part in a slot with `put_value`.
    virtual void write(PartStore::Slot slot, ByteWriter& out) const = 0;
    /// The bytes that it shares with no earlier one, roughly.
    virtual std::size_t size() const = 0;
};

} // namespace cairn
