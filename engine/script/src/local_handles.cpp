#include <cairn/script/local_handles.hpp>

#include "runtime/host.hpp"

namespace cairn {

Status note_leaving_entities(World& world, std::span<const Entity> entities) {
    CAIRN_TRY(Host::of(world).call_module("cairn.state.local_handles", "note_leaving",
                                          {Value(List(std::from_range, entities))}));
    return {};
}

Result<bool> find_local_handles(World& world, std::uint64_t first_serial) {
    return Host::of(world)
        .call_module("cairn.state.local_handles", "find", {static_cast<double>(first_serial)})
        .transform([](const Value& found) { return found.as<bool>(); });
}

Status replace_local_handles(World& world, std::span<const std::pair<std::uint64_t, Entity>> moves) {
    Map by_serial;
    for (const auto& [serial, entity] : moves) {
        by_serial.push_back({static_cast<double>(serial), entity ? Value(entity) : Value(false)});
    }
    CAIRN_TRY(Host::of(world).call_module("cairn.state.local_handles", "replace", {std::move(by_serial)}));
    return {};
}

Status forget_later_handles(World& world, bool with_variables) {
    const auto first_serial = static_cast<double>(world.entities.shared_pool().last_serial + 1);
    CAIRN_TRY(Host::of(world).call_module("cairn.state.local_handles", "forget", {first_serial, with_variables}));
    return {};
}

} // namespace cairn
