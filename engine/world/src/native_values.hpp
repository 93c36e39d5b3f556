#pragma once

#include <cairn/core/paged_array.hpp>
#include <cairn/world/native_part.hpp>
#include <cairn/world/part_values.hpp>

namespace cairn {

/// Each part's fields as a save holds them. Those that the simulation changes are stored apart from the authored ones,
/// which seldom change.
class NativeStoreBase::Values final : public PartValues {
public:
    /// Shared, since a page is copied whole when one of its items changes.
    struct Bytes {
        std::shared_ptr<const std::string> text;

        std::string_view view() const { return text ? *text : std::string_view(); }
        bool operator==(const Bytes& other) const { return text == other.text || view() == other.view(); }
    };

    /// The fields of one role.
    struct Group {
        Group(const Record& schema, Role role);

        /// Indices into the schema.
        std::shared_ptr<const std::vector<std::size_t>> fields;
        /// By slot. Empty for a free one.
        PagedArray<Bytes> bytes;
    };

    explicit Values(const Record& schema)
        : authored(schema, Role::authored), state(schema, Role::state), schema_(&schema) {}

    std::vector<const Field*> columns() const override;
    void write(Slot slot, ByteWriter& out) const override;
    std::size_t size() const override { return new_bytes; }

    /// The slots whose fields differ from `other`'s, in order.
    std::vector<Slot> differences(const Values& other) const;

    Group authored;
    Group state;
    /// What the last capture added.
    std::size_t new_bytes = 0;

private:
    const Record* schema_;
};

} // namespace cairn
