// Snapshots of the parts that C++ declared.
#include "native_values.hpp"

#include <cairn/schema/binary.hpp>

#include <ranges>

namespace cairn {
namespace {

Entity owner_in(const PartStore::Layout& layout, PartStore::Slot slot) {
    return slot < std::ssize(layout.owners) ? layout.owners[slot] : Entity();
}

} // namespace

NativeStoreBase::Values::Group::Group(const Record& schema, Role role) {
    std::vector<std::size_t> indices;
    for (std::size_t field = 0; field < schema.fields.size(); ++field) {
        if (schema.fields[field].role == role) {
            indices.push_back(field);
        }
    }
    fields = std::make_shared<const std::vector<std::size_t>>(std::move(indices));
}

std::vector<const Field*> NativeStoreBase::Values::columns() const {
    std::vector<const Field*> all;
    for (const Group* group : {&authored, &state}) {
        for (const std::size_t field : *group->fields) {
            all.push_back(&schema_->fields[field]);
        }
    }
    return all;
}

void NativeStoreBase::Values::write(Slot slot, ByteWriter& out) const {
    out.bytes += authored.bytes[slot].view();
    out.bytes += state.bytes[slot].view();
}

std::vector<PartStore::Slot> NativeStoreBase::Values::differences(const Values& other) const {
    std::vector<Slot> slots;
    const auto add = [&](std::size_t slot) { slots.push_back(static_cast<Slot>(slot)); };
    authored.bytes.for_each_difference(other.authored.bytes, add);
    const std::ptrdiff_t middle = std::ssize(slots);
    state.bytes.for_each_difference(other.state.bytes, add);
    std::ranges::inplace_merge(slots, slots.begin() + middle);
    slots.erase(std::ranges::unique(slots).begin(), slots.end());
    return slots;
}

void NativeStoreBase::capture(Values& into, bool is_tracked) {
    ByteWriter out;
    into.new_bytes = 0;
    const auto capture_group = [&](Values::Group& group, DirtySet& changes) {
        const auto capture_slot = [&](Slot slot) {
            out.bytes.clear();
            const void* part = owner(slot) ? address(slot) : nullptr;
            for (const std::size_t field : part != nullptr ? *group.fields : std::span<const std::size_t>()) {
                schema_.fields[field].write(part, out);
            }
            if (group.bytes[slot].view() != out.bytes) {
                group.bytes.edit(slot).text = std::make_shared<const std::string>(out.bytes);
                into.new_bytes += sizeof(std::string) + out.bytes.size();
            }
        };
        const bool knows_changes = is_tracked && traits().marks_changes && changes.is_tracking();
        for (const Slot slot : is_tracked ? changes.take() : std::vector<Slot>()) {
            if (knows_changes || !owner(slot)) {
                capture_slot(slot);
            }
        }
        if (!knows_changes && !group.fields->empty()) {
            each_slot(Side::shared, capture_slot);
        }
    };
    capture_group(into.authored, authored_changes_);
    capture_group(into.state, state_changes_);
}

std::shared_ptr<const PartValues> NativeStoreBase::values(bool is_repeated) {
    if (!captured_ && !is_repeated) {
        const auto once = std::make_shared<Values>(schema_);
        capture(*once, /*is_tracked=*/false);
        return once;
    }
    return std::make_shared<Values>(refresh_captured());
}

const NativeStoreBase::Values& NativeStoreBase::refresh_captured() {
    if (!captured_) {
        captured_ = std::make_unique<Values>(schema_);
    }
    capture(*captured_, /*is_tracked=*/true);
    return *captured_;
}

Status NativeStoreBase::begin_rewind(const Layout& target, const PartValues& values) {
    std::vector<Slot> leaving;
    if (const std::shared_ptr<const Layout> present = layout(); present.get() != &target) {
        for (const Slot slot : present->order) {
            if (owner_in(target, slot) != owner(slot)) {
                leaving.push_back(slot);
            }
        }
    }
    if (is_rebuilt()) {
        leaving.append_range(refresh_captured().differences(static_cast<const Values&>(values)));
    }
    for (const Slot slot : std::views::reverse(leaving)) {
        if (owner(slot) && std::exchange(stage(slot), Stage::shutting_down) == Stage::started) {
            CAIRN_TRY(call_part(world_, owner(slot), *this, "shutdown", {}));
        }
    }
    for (const Slot slot : leaving) {
        CAIRN_TRY(owner(slot) ? remove(slot) : Status());
    }
    return {};
}

Status NativeStoreBase::rewind_fields(Slot slot, const Values& target, bool is_new) {
    void* part = address(slot);
    ChangedFields fields(schema_);
    for (const auto member : {&Values::authored, &Values::state}) {
        const Values::Group& group = target.*member;
        const Values::Bytes& present = (*captured_.*member).bytes[slot];
        if (!is_new && group.bytes[slot] == present) {
            continue;
        }
        ByteReader wanted(group.bytes[slot].view());
        ByteReader old(present.view());
        for (const std::size_t field : *group.fields) {
            const std::string_view bytes = take_value(wanted);
            // By their bytes, which also tell -0 from 0.
            if (!is_new && take_value(old) == bytes) {
                continue;
            }
            const Field& declared = schema_.fields[field];
            const std::shared_ptr<const void> held = hold_assets(slot, field);
            ByteReader in(bytes);
            declared.read(part, in);
            CAIRN_TRY(!is_new && declared.load_assets != nullptr ? declared.load_assets(part, world_.assets)
                                                                 : Status());
            fields.add(field);
        }
    }
    if (!is_new && callbacks_.has_rewound) {
        rewound_.emplace_back(slot, fields);
    }
    return {};
}

Status NativeStoreBase::rewind(const std::shared_ptr<const Layout>& target, const PartValues& values) {
    const auto& wanted = static_cast<const Values&>(values);
    refresh_captured();
    const bool has_same_layout = layout() == target;
    restore_layout(target, Stage::created);
    rewound_.clear();
    for (const Slot slot : has_same_layout ? std::span<const Slot>() : target->order) {
        if (stage(slot) == Stage::created) {
            CAIRN_TRY(construct(slot, owner(slot)));
            CAIRN_TRY(rewind_fields(slot, wanted, /*is_new=*/true));
        }
    }
    for (const Slot slot : captured_->differences(wanted)) {
        if (owner_in(*target, slot) && stage(slot) == Stage::started) {
            CAIRN_TRY(rewind_fields(slot, wanted, /*is_new=*/false));
        }
    }
    *captured_ = wanted;
    return {};
}

Status NativeStoreBase::end_rewind() {
    for (const auto& [slot, fields] : std::exchange(rewound_, {})) {
        if (Status told = catching([&] { return rewound(slot, fields); }); !told) {
            return in_part(world_, owner(slot), name(), std::move(told.error()));
        }
    }
    return {};
}

} // namespace cairn
