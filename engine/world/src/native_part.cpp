#include <cairn/world/native_part.hpp>

#include "native_values.hpp"

namespace cairn {

NativeStoreBase::NativeStoreBase(World& world, PartTraits traits, const Record& schema, std::vector<Function> methods,
                                 Callbacks callbacks)
    : PartStore(traits), world_(world), schema_(schema), methods_(std::move(methods)), callbacks_(callbacks) {}

NativeStoreBase::~NativeStoreBase() = default;

Result<Value> NativeStoreBase::get(Slot slot, std::size_t field) {
    return schema_.fields[field].get(address(slot));
}

Status NativeStoreBase::set(Slot slot, std::size_t field, Value value) {
    const Field& declared = schema_.fields[field];
    void* part = address(slot);
    if (declared.role == Role::state) {
        mark_state_changed(slot);
    } else {
        mark_changed(slot);
    }
    const bool is_started = stage(slot) == Stage::started;
    const auto tell_part = [&] { return catching([&] { return changed(slot, FieldId(declared)); }); };
    if (declared.load_assets != nullptr && (is_started || stage(slot) == Stage::editing)) {
        // It also holds the old assets, so that one which is named again is not freed and read again.
        const std::function<void()> undo = declared.make_undo(part);
        declared.set(part, value);
        Status accepted =
            declared.load_assets(part, world_.assets).and_then([&] { return is_started ? tell_part() : Status(); });
        if (!accepted) {
            undo();
        }
        return accepted;
    }
    if (!is_started || !callbacks_.has_changed) {
        declared.set(part, value);
        return {};
    }
    const Value old = declared.get(part);
    declared.set(part, value);
    Status accepted = tell_part();
    if (!accepted) {
        declared.set(part, old);
    }
    return accepted;
}

std::shared_ptr<const void> NativeStoreBase::hold_assets(Slot slot, std::size_t field) {
    const auto make_undo = schema_.fields[field].make_undo;
    return make_undo != nullptr ? std::make_shared<std::function<void()>>(make_undo(address(slot))) : nullptr;
}

bool NativeStoreBase::handles(std::string_view method) const {
    return std::ranges::contains(methods_, method, &Function::name);
}

Status NativeStoreBase::call(Slot slot, std::string_view method, std::span<const Value> arguments) {
    if (method == "init") {
        CAIRN_TRY(load_assets(schema_, address(slot), world_.assets));
        return catching([&] { return init(slot); });
    }
    if (method == "shutdown") {
        return catching([&] { return shutdown(slot); });
    }
    const auto found = std::ranges::find(methods_, method, &Function::name);
    if (found == methods_.end()) {
        return {};
    }
    List conformed(arguments.begin(), arguments.end());
    conformed.resize(found->parameters.size());
    CAIRN_TRY(conform_arguments(*found, conformed, entity_lookup(world_)));
    CAIRN_TRY(catching([&] { return found->invoke({world_, owner(slot)}, conformed); }));
    return {};
}

} // namespace cairn
